from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from scheduling.recurrence import Spacing
from scheduling.shapes import (
    NOTHING,
    STORED,
    Duration,
    Hint,
    Name,
    Path,
    Problem,
    Spec,
    blame,
    suggestion,
)
from scheduling.specs.deadline import Limit, StartingDeadline
from scheduling.specs.headings import Heading
from scheduling.specs.named import Named
from scheduling.specs.names import ValueName
from scheduling.specs.placement import Placement
from scheduling.specs.profile import Profile
from scheduling.specs.project import Retention
from scheduling.specs.queues import Priority, QueueName
from scheduling.specs.retry import Retry
from scheduling.specs.settings import Setting
from scheduling.specs.steps import AnyStep, DirectorySyncStep, OperationStep
from scheduling.specs.steps.order import faults_in

Overlap = Literal["forbid", "allow", "replace"]
_OVERLAP_LABELS = {
    "forbid": "Never run two at once",
    "allow": "Run side by side",
    "replace": "Cancel the previous run",
}

SILENCE = timedelta(seconds=90)

HISTORY_START, BACK_DAYS, FORWARD_DAYS = "HISTORICALSTARTDATE", "BACK_DAYS", "FWD_DAYS"
_WINDOW_TYPES = {HISTORY_START: "date", BACK_DAYS: "integer", FORWARD_DAYS: "integer"}


class Stage(Spec):
    limit: int = Field(4, ge=1, le=200, title="Steps at a time")


class OperationSpec(Placement, Named):
    steps: tuple[AnyStep, ...] = Field(title="Steps", min_length=1, max_length=200)
    settings: dict[ValueName, Setting] = Field(
        NOTHING, title="Settings", description="Steps get them by name.", max_length=200
    )
    profiles: dict[Name, Profile] = Field(NOTHING, title="Override profiles", max_length=200)
    stages: Annotated[dict[Name, Stage], Hint(heading=Heading.WORK)] = Field(
        NOTHING, title="Stages", description="A stage that is not listed runs 4 steps at a time."
    )
    data_window: Annotated[bool, Hint(heading=Heading.WORK)] = Field(
        False,
        title="Loads a window of data",
        description=f"Each run goes on from the last. Needs the date setting {HISTORY_START}.",
    )
    timeout: Annotated[Limit, Hint(heading=Heading.FAILURE, placeholder="2h, or unlimited")] = (
        Field(
            timedelta(hours=24), title="Timeout", description="A run that takes longer is stopped."
        )
    )
    overlap: Annotated[Overlap, Hint(labels=_OVERLAP_LABELS, heading=Heading.ORDER)] = Field(
        "forbid", title="Overlap"
    )
    starting_deadline: Annotated[StartingDeadline | None, Hint(heading=Heading.ORDER)] = Field(
        None,
        title="Wait for the previous run",
        description="How long a scheduled run may wait. Left blank, it is skipped at once.",
    )
    queue: Annotated[QueueName | None, Hint(heading=Heading.ORDER)] = Field(
        None, title="Queue", description="Its runs take turns. Left blank, the project's applies."
    )
    priority: Annotated[Priority, Hint(heading=Heading.ORDER)] = Field("normal", title="Priority")
    retry: Annotated[Retry | None, Hint(heading=Heading.FAILURE)] = Field(
        None, title="Retries", description="Further attempts after a failure or a timeout."
    )
    lost_after: Annotated[Duration | None, Hint(heading=Heading.FAILURE)] = Field(
        None,
        title="Give up on a silent agent after",
        description="At least 90s. The run may still be at work when the next one starts.",
    )
    spacing: Annotated[Spacing | None, Hint(heading=Heading.ORDER)] = Field(
        None,
        title="Spacing",
        description="How close its jobs' due times may come. Left blank, the project's applies.",
    )
    retention: Annotated[Retention, Hint(heading=Heading.OUTCOME)] = Field(
        Retention(), title="History", description="Left blank, the project's applies."
    )

    def steps_with(self, profile: str | None) -> Sequence[AnyStep]:
        return self.profiles[profile].arrange(self.steps) if profile else self.steps

    def every_step(self) -> Iterator[tuple[Path, AnyStep]]:
        """Its own and those that its profiles add, each with its place."""
        yield from ((("steps", index), step) for index, step in enumerate(self.steps))
        for name, profile in self.profiles.items():
            for index, added in enumerate(profile.add_steps):
                yield ("profiles", name, "add_steps", index, "step"), added.step

    @property
    def children(self) -> set[str]:
        """The operations that it may run."""
        return {step.operation for _, step in self.every_step() if isinstance(step, OperationStep)}

    def faults_in_values(self, values: Mapping[str, str]) -> Iterator[Problem]:
        """Values fill declared settings only. Each fault is placed at a value's name."""
        for name, text in values.items():
            try:
                if name not in self.settings:
                    hint = suggestion(name, self.settings)
                    raise ValueError(f"“{self.name}” has no such setting.{hint}")
                self.settings[name].read(text)
            except ValueError as error:
                yield Problem((name,), str(error))

    @model_validator(mode="after")
    def _hangs_together(self, info: ValidationInfo) -> Self:
        for fault in () if info.context == STORED else self._faults():
            raise blame(*fault.path, message=fault.message)
        return self

    def _faults(self) -> Iterator[Problem]:
        yield from (fault.under("steps") for fault in faults_in(self.steps))
        for path, step in self.every_step():
            if isinstance(step, DirectorySyncStep):
                setting = self.settings.get(step.bind_password)
                if not (setting and setting.type == "secret"):
                    message = "Give the name of one of this operation's settings of type secret."
                    yield Problem((*path, "bind_password"), message)
        if self.lost_after and self.lost_after < SILENCE:
            yield Problem(("lost_after",), "An agent counts as silent only after 90s.")
        for name in self.stages:
            if all(step.stage != name for _, step in self.every_step()):
                yield Problem(("stages", name), "No step is in this stage.")
        if self.data_window and HISTORY_START not in self.settings:
            message = f"Add the date setting {HISTORY_START}, where the first load starts."
            yield Problem(("data_window",), message)
        for name, kind in _WINDOW_TYPES.items() if self.data_window else ():
            if name in self.settings and self.settings[name].type != kind:
                yield Problem(("settings", name, "type"), f"A data window needs it to be {kind}.")
        for name, profile in self.profiles.items():
            yield from (fault.under("profiles", name) for fault in self._faults_of(profile))

    def _faults_of(self, profile: Profile) -> Iterator[Problem]:
        yield from (fault.under("settings") for fault in self.faults_in_values(profile.settings))
        names = [step.name for step in self.steps]
        named: dict[Path, str | None] = {
            ("skip_steps", index): name for index, name in enumerate(profile.skip_steps)
        }
        for index, added in enumerate(profile.add_steps):
            side = "before" if added.before else "after"
            named["add_steps", index, side] = added.before or added.after
        for place, name in named.items():
            if name and name not in names:
                yield Problem(place, f"There is no step “{name}”.{suggestion(name, names)}")
        arranged = profile.arrange(self.steps)
        for fault in faults_in(arranged):
            step = arranged[int(fault.path[0])]
            yield Problem(("add_steps",), f"At the step “{step.name}”: {fault.message}")
