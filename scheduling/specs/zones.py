from pydantic import Field

from scheduling.recurrence import Zone
from scheduling.shapes import Spec


class ZonesSpec(Spec):
    override: Zone | None = Field(
        None,
        title="The organisation's override",
        description="Every schedule is read in it, whatever its own zone. Usually left blank.",
    )
