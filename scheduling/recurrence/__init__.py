"""When things are due. Values in, values out: no Django, no database and no clock."""

from scheduling.recurrence.calendars import Calendar
from scheduling.recurrence.preview import Preview, preview
from scheduling.recurrence.public_holidays import countries, markets, subdivisions
from scheduling.recurrence.recurrence import Recurrence
from scheduling.recurrence.timing import Occurrence, Timing
from scheduling.recurrence.triggers import TRIGGER_KINDS, AnyTrigger
from scheduling.recurrence.triggers.after_end import AfterEnd
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.triggers.interval import Interval
from scheduling.recurrence.triggers.sql import Sql
from scheduling.recurrence.triggers.startup import Startup
from scheduling.recurrence.zones import Zone, rules_version, zone, zone_names

__all__ = [
    "TRIGGER_KINDS",
    "AfterEnd",
    "AnyTrigger",
    "Calendar",
    "Interval",
    "Occurrence",
    "Preview",
    "Recurrence",
    "Sql",
    "Startup",
    "Timing",
    "Trigger",
    "Zone",
    "countries",
    "markets",
    "preview",
    "rules_version",
    "subdivisions",
    "zone",
    "zone_names",
]
