from pydantic import Field

from scheduling.recurrence import Zone
from scheduling.shapes import Spec


class ZonesSpec(Spec):
    override: Zone | None = Field(
        None,
        title="The organisation's override",
        description="Every schedule is read in it, whatever its own zone. Usually left blank.",
    )
    built_in_group: Zone = Field(
        title="The built-in agent group's zone",
        description="For schedules that name no zone, and for runs started by hand.",
    )
