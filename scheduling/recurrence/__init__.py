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
from scheduling.recurrence.triggers.after_end import AfterEndTrigger
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.triggers.interval import IntervalTrigger
from scheduling.recurrence.triggers.sql import SqlTrigger
from scheduling.recurrence.triggers.startup import StartupTrigger
from scheduling.recurrence.zones import Zone, rules_version, zone, zone_names

__all__ = [
    "TRIGGER_KINDS",
    "AfterEndTrigger",
    "AnyTrigger",
    "Breach",
    "Calendar",
    "Coincidence",
    "IntervalTrigger",
    "Occurrence",
    "Preview",
    "Recurrence",
    "Spacing",
    "SqlTrigger",
    "StartupTrigger",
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
