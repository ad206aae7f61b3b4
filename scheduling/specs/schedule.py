from pydantic import Field

from scheduling.recurrence import Recurrence, Zone
from scheduling.shapes import Name
from scheduling.specs.named import Named


class ScheduleSpec(Recurrence, Named):
    timezone: Zone | None = Field(
        None, title="Time zone", description="Left blank, the agent group's applies."
    )
    calendar: Name | None = Field(
        None, title="Calendar", description="Without one, business days are Monday to Friday."
    )
