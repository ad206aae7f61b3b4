from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scheduling.shapes import Hint, Name, Text, blame
from scheduling.specs.alerts import JobAlerts
from scheduling.specs.chain import Chain
from scheduling.specs.deadline import StartingDeadline
from scheduling.specs.headings import Heading
from scheduling.specs.named import Named
from scheduling.specs.placement import Placement
from scheduling.specs.queues import Priority, QueueName
from scheduling.specs.tags import Tags
from scheduling.specs.values import Values

DEFAULT_ENVIRONMENT = "default"

_BUSINESS_DATES = {"due": "The due date", "previous_business_day": "The business day before"}
_MISSED = {"none": "Run none", "latest": "Run the latest", "all": "Run all, at most 100"}


class RunRequest(Placement):
    """How a job, or a person, asks for an operation to be run."""

    profile: Name | None = Field(None, title="Override profile")
    values: Values = Field({}, title="Values", description="For the operation's settings.")
    after: Annotated[Chain | None, Hint(heading=Heading.STARTING)] = Field(
        None, title="Start after", description="With a schedule, or in place of one."
    )
    business_date: Annotated[
        Literal["due", "previous_business_day"], Hint(labels=_BUSINESS_DATES, heading=Heading.WORK)
    ] = Field("due", title="Business date")
    arguments: Annotated[tuple[Text, ...], Hint(widget="lines", heading=Heading.WORK)] = Field(
        (),
        title="Arguments",
        description='One per line. Command steps receive them as "$@".',
        max_length=1_000,
    )
    missed: Annotated[
        Literal["none", "latest", "all"], Hint(labels=_MISSED, heading=Heading.STARTING)
    ] = Field(
        "latest",
        title="Missed times",
        description="After an absence of the scheduler or of agents.",
    )
    starting_deadline: StartingDeadline | None = Field(
        None,
        title="Wait for the previous run",
        description="How long a run may wait before it is skipped. Left blank, as its operation.",
    )
    queue: Annotated[QueueName | None, Hint(heading=Heading.STARTING)] = Field(
        None, title="Queue", description="Left blank, as its operation."
    )
    priority: Annotated[Priority | None, Hint(heading=Heading.STARTING)] = Field(
        None, title="Priority", description="Left blank, as its operation."
    )


class _Assignment(Named):
    operation: Name = Field(title="Operation")
    schedule: Name | None = Field(None, title="Schedule")
    environment: Name = Field(DEFAULT_ENVIRONMENT, title="Environment")
    tags: Tags = Field((), title="Tags", description="One per line. The list filters by them.")


class JobSpec(JobAlerts, RunRequest, _Assignment):
    @model_validator(mode="after")
    def _something_starts_it(self) -> Self:
        if not (self.schedule or self.after):
            raise blame("schedule", message="This is required, unless it starts after another.")
        return self
