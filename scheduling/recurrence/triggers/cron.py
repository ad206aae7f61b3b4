from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from scheduling.recurrence import words
from scheduling.recurrence.cron import wording
from scheduling.recurrence.cron.expression import read_expression
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.stretches import Stretch, on_days
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.units import longest_month
from scheduling.shapes import Hint, Problem


def _readable(typed: str) -> str:
    text = " ".join(typed.split())
    read_expression(text)
    return text


class Cron(Trigger):
    """By a cron expression."""

    label = "Cron"
    presets = {
        "Every minute": {"kind": "cron", "expression": "* * * * *"},
        "Every 5 minutes": {"kind": "cron", "expression": "*/5 * * * *"},
        "Every hour": {"kind": "cron", "expression": "0 * * * *"},
        "Weekdays at 09:00": {"kind": "cron", "expression": "0 9 * * mon-fri"},
        "The last day of the month": {"kind": "cron", "expression": "0 23 L * *"},
    }

    kind: Literal["cron"]
    expression: Annotated[
        str, Field(max_length=1_000), AfterValidator(_readable), Hint(placeholder="0 9 * * mon-fri")
    ] = Field(
        title="Expression",
        description="Minute, hour, day of month, month and day of week. Seconds may go first.",
    )

    def stretches(self, frame: Frame, first: int, last: int) -> Iterator[Stretch]:
        cron = read_expression(self.expression)
        days = cron.days(frame.clock.days_over(first, last))
        return on_days(frame.clock, days, cron.times, repeating=cron.repeating)

    def describe(self) -> str:
        return wording.describe(read_expression(self.expression))

    def why_never(self, frame: Frame) -> Problem:
        cron = read_expression(self.expression)
        dates = [*cron.dates.exact, *cron.dates.nearest_weekday]
        if min(map(abs, dates)) > max(map(longest_month, cron.months)):
            cause = f"there is no {words.month_days(dates)} in {words.months(cron.months)}"
        else:
            cause = "no date and time in this time zone matches all of its fields"
        return Problem(("expression",), f"This never fires: {cause}.")
