"""When things are due. Values in, values out: no Django, no database and no clock."""

from scheduling.recurrence.calendars import Calendar
from scheduling.recurrence.date_files import read_dates
from scheduling.recurrence.preview import Preview, preview
from scheduling.recurrence.public_holidays import countries, markets, subdivisions
from scheduling.recurrence.recurrence import Recurrence
from scheduling.recurrence.spacing import (
    Breach,
    Coincidence,
    Spacing,
    first_breach,
    first_coincidence,
)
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
    "Breach",
    "Calendar",
    "Coincidence",
    "Interval",
    "Occurrence",
    "Preview",
    "Recurrence",
    "Spacing",
    "Sql",
    "Startup",
    "Timing",
    "Trigger",
    "Zone",
    "countries",
    "first_breach",
    "first_coincidence",
    "markets",
    "preview",
    "read_dates",
    "rules_version",
    "subdivisions",
    "zone",
    "zone_names",
]
