"""The kinds of trigger. A new kind is a file here and a line in the table."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from scheduling.recurrence.triggers.after_end import AfterEndTrigger
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.triggers.cron import CronTrigger
from scheduling.recurrence.triggers.daily import DailyTrigger
from scheduling.recurrence.triggers.interval import IntervalTrigger
from scheduling.recurrence.triggers.monthly import MonthlyTrigger
from scheduling.recurrence.triggers.once import OnceTrigger
from scheduling.recurrence.triggers.rrule import RRuleTrigger
from scheduling.recurrence.triggers.sql import SqlTrigger
from scheduling.recurrence.triggers.startup import StartupTrigger
from scheduling.recurrence.triggers.weekly import WeeklyTrigger
from scheduling.recurrence.triggers.yearly import YearlyTrigger

TRIGGER_KINDS: dict[str, type[Trigger]] = {
    "once": OnceTrigger,
    "daily": DailyTrigger,
    "weekly": WeeklyTrigger,
    "monthly": MonthlyTrigger,
    "yearly": YearlyTrigger,
    "interval": IntervalTrigger,
    "after_end": AfterEndTrigger,
    "startup": StartupTrigger,
    "cron": CronTrigger,
    "rrule": RRuleTrigger,
    "sql": SqlTrigger,
}

if TYPE_CHECKING:
    AnyTrigger = Trigger
else:
    AnyTrigger = Annotated[reduce(or_, TRIGGER_KINDS.values()), Field(discriminator="kind")]
