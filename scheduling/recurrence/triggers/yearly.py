from collections.abc import Iterator
from datetime import date
from typing import Literal, Self

from pydantic import Field, model_validator

from scheduling.recurrence.fields import MonthNumber
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.triggers.by_day import Repeating, Shift, Shiftable, Times
from scheduling.recurrence.units import longest_month, month_of
from scheduling.recurrence.words import MONTH_NAMES
from scheduling.shapes import blame


class Yearly(Shiftable):
    """On one date each year."""

    label = "Yearly"
    presets = {
        "1 January at 00:00": {"kind": "yearly", "month": 1, "day": 1, "times": ["00:00"]},
        "The last business day of the year": {
            "kind": "yearly",
            "month": 12,
            "day": 31,
            "times": ["17:00"],
            "shift": "before",
        },
    }

    kind: Literal["yearly"]
    month: MonthNumber = Field(title="Month", description="The month of the year.")
    day: int = Field(
        ge=1, le=31, title="Day", description="29 February becomes the 28th in other years."
    )
    times: Times = ()
    repeat: Repeating = None
    shift: Shift = None

    @model_validator(mode="after")
    def _is_a_date(self) -> Self:
        if self.day > longest_month(self.month):
            raise blame("day", message=f"There is no {self.day} {MONTH_NAMES[self.month]}.")
        return self

    def named_days(self, frame: Frame, among: range) -> Iterator[int]:
        for year in range(
            date.fromordinal(among.start).year, date.fromordinal(among.stop).year + 1
        ):
            month = month_of(date(year, self.month, 1).toordinal()).days
            if (day := month[: self.day][-1]) in among:
                yield day

    def describe_days(self) -> str:
        return f"every year on {self.day} {MONTH_NAMES[self.month]}"
