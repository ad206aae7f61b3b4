from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scheduling.recurrence import Spacing
from scheduling.shapes import Duration, Hint, blame
from scheduling.specs.deadline import StartingDeadline
from scheduling.specs.named import Named
from scheduling.specs.project import Retention
from scheduling.specs.steps import AnyStep

_OVERLAP_LABELS = {"forbid": "Never run two at once", "allow": "Run side by side"}


class OperationSpec(Named):
    steps: tuple[AnyStep, ...] = Field(title="Steps", min_length=1, max_length=200)
    timeout: Annotated[Duration, Hint(advanced=True)] = Field(
        timedelta(hours=24), title="Timeout", description="A run that takes longer is stopped."
    )
    overlap: Annotated[Literal["forbid", "allow"], Hint(labels=_OVERLAP_LABELS, advanced=True)] = (
        Field("forbid", title="Overlap")
    )
    starting_deadline: Annotated[StartingDeadline | None, Hint(advanced=True)] = Field(
        None,
        title="Wait for the previous run",
        description="How long a scheduled run may wait. Left blank, it is skipped at once.",
    )
    spacing: Annotated[Spacing | None, Hint(advanced=True)] = Field(
        None,
        title="Spacing",
        description="How close its jobs' due times may come. Left blank, the project's applies.",
    )
    retention: Annotated[Retention, Hint(advanced=True)] = Field(
        Retention(), title="History", description="Left blank, the project's applies."
    )

    @model_validator(mode="after")
    def _step_names_differ(self) -> Self:
        seen = set()
        for index, step in enumerate(self.steps):
            if step.name in seen:
                raise blame("steps", index, "name", message="Another step has this name.")
            seen.add(step.name)
        return self
