"""The kinds of trigger. A new kind is a file here and a line in the table."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from scheduling.recurrence.triggers.after_end import AfterEnd
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.triggers.cron import Cron
from scheduling.recurrence.triggers.daily import Daily
from scheduling.recurrence.triggers.interval import Interval
from scheduling.recurrence.triggers.monthly import Monthly
from scheduling.recurrence.triggers.once import Once
from scheduling.recurrence.triggers.rrule import RRule
from scheduling.recurrence.triggers.sql import Sql
from scheduling.recurrence.triggers.startup import Startup
from scheduling.recurrence.triggers.weekly import Weekly
from scheduling.recurrence.triggers.yearly import Yearly

TRIGGER_KINDS: dict[str, type[Trigger]] = {
    "once": Once,
    "daily": Daily,
    "weekly": Weekly,
    "monthly": Monthly,
    "yearly": Yearly,
    "interval": Interval,
    "after_end": AfterEnd,
    "startup": Startup,
    "cron": Cron,
    "rrule": RRule,
    "sql": Sql,
}

if TYPE_CHECKING:
    AnyTrigger = Trigger
else:
    AnyTrigger = Annotated[reduce(or_, TRIGGER_KINDS.values()), Field(discriminator="kind")]
