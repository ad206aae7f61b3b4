from typing import Annotated

from pydantic import Field

from scheduling.recurrence import AnyTrigger, Zone
from scheduling.shapes import Hint, Name, Spec
from scheduling.specs.deadline import StartingDeadline
from scheduling.specs.operation import OperationSpec
from scheduling.specs.project import ProjectName
from scheduling.specs.schedule import ScheduleSpec
from scheduling.specs.steps import CommandStep
from scheduling.specs.steps.command import ShellCommand


class NewJobSpec(Spec):
    """A job in one go, with the operation and schedule behind it."""

    command: ShellCommand = Field(title="Command", description="Run by /bin/sh on the agent.")
    triggers: tuple[AnyTrigger, ...] = Field(title="When", min_length=1, max_length=20)
    timezone: Zone | None = Field(None, title="Time zone")
    name: Name = Field(title="Name")
    project: ProjectName = Field(title="Project", description="A new name creates the project.")
    starting_deadline: Annotated[StartingDeadline | None, Hint(advanced=True)] = Field(
        None,
        title="Wait for the previous run",
        description="How long a run may wait. Left blank, it is skipped at once.",
    )

    def operation(self, name: str) -> OperationSpec:
        step = CommandStep(kind="command", name="run", command=self.command)
        return OperationSpec(name=name, steps=(step,))

    def schedule(self, name: str) -> ScheduleSpec:
        return ScheduleSpec(name=name, triggers=self.triggers, timezone=self.timezone)
