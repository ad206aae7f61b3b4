from typing import Annotated

from pydantic import Field

from scheduling.shapes import Hint, Name, Spec, Text
from scheduling.specs.deadline import StartingDeadline
from scheduling.specs.named import Named

DEFAULT_ENVIRONMENT = "default"


class RunRequest(Spec):
    """How a job, or a person, asks for an operation to be run."""

    arguments: Annotated[tuple[Text, ...], Hint(widget="lines", advanced=True)] = Field(
        (),
        title="Arguments",
        description='One per line. Command steps receive them as "$@".',
        max_length=1_000,
    )
    starting_deadline: StartingDeadline | None = Field(
        None,
        title="Wait for the previous run",
        description="How long a run may wait before it is skipped. Left blank, as its operation.",
    )


class _Assignment(Named):
    operation: Name = Field(title="Operation")
    schedule: Name = Field(title="Schedule")
    environment: Name = Field(DEFAULT_ENVIRONMENT, title="Environment")


class JobSpec(RunRequest, _Assignment):
    pass
