from datetime import timedelta
from typing import Annotated

from pydantic import AfterValidator, Field

from scheduling.recurrence import Calendar, Spacing
from scheduling.shapes import Duration, Hint, Name, Spec
from scheduling.specs.alerts import AlertRules
from scheduling.specs.named import Named
from scheduling.specs.queues import QueueName

KEEP_RUNS = timedelta(days=90)
KEEP_LOGS = timedelta(days=30)


def _without_slash(name: str) -> str:
    if "/" in name:
        raise ValueError("A project's name cannot hold “/”, which separates it from an operation.")
    return name


ProjectName = Annotated[Name, AfterValidator(_without_slash)]


class Retention(Spec):
    runs: Annotated[Duration | None, Hint(placeholder="90d")] = Field(None, title="Keep runs for")
    logs: Annotated[Duration | None, Hint(placeholder="30d")] = Field(None, title="Keep logs for")


class ProjectSpec(Named):
    name: ProjectName = Field(title="Name")
    queue: Annotated[QueueName | None, Hint(advanced=True)] = Field(
        None, title="Queue", description="For each job and operation that names none."
    )
    alerts: AlertRules = Field((), title="Alerts", description="The defaults for all of its runs.")
    spacing: Annotated[Spacing | None, Hint(advanced=True)] = Field(
        None, title="Spacing", description="For each operation that has no rule of its own."
    )
    retention: Annotated[Retention, Hint(advanced=True)] = Field(Retention(), title="History")


class CalendarSpec(Calendar, Named):
    def calendar(self) -> Calendar:
        """Its days alone, so that rewording a calendar replans nothing."""
        return Calendar.take(self, leave={"description"})
