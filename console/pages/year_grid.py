"""A calendar's year, day by day."""

from calendar import Calendar as Months
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from scheduling.recurrence import Calendar
from scheduling.recurrence.words import DAY_NAMES

YEARS = range(1970, 2101)


class Day(NamedTuple):
    date: date
    # `working`, `rest`, `holiday` or `opened`.
    kind: str
    note: str


@dataclass(frozen=True)
class YearGrid:
    calendar: Calendar
    year: int

    weekdays = DAY_NAMES

    @cached_property
    def months(self) -> dict[date, list[list[Day | None]]]:
        """Each month's weeks, by its first day. None pads the first and last week."""
        return {
            date(self.year, month, 1): [
                [self._day(day) if day.month == month else None for day in week]
                for week in Months().monthdatescalendar(self.year, month)
            ]
            for month in range(1, 13)
        }

    @property
    def exceptions(self) -> list[Day]:
        return [day for day in self._days() if day.kind in ("holiday", "opened")]

    @property
    def business_days(self) -> int:
        return sum(day.kind in ("working", "opened") for day in self._days())

    @property
    def earlier(self) -> int | None:
        return self.year - 1 if self.year - 1 in YEARS else None

    @property
    def later(self) -> int | None:
        return self.year + 1 if self.year + 1 in YEARS else None

    def _days(self) -> list[Day]:
        return [day for weeks in self.months.values() for week in weeks for day in week if day]

    def _day(self, day: date) -> Day:
        if why := self.calendar.why_closed(day):
            return Day(day, "rest" if why in DAY_NAMES else "holiday", why)
        if day in self._opened:
            return Day(day, "opened", "Extra open date")
        return Day(day, "working", "")

    @cached_property
    def _opened(self) -> frozenset[date]:
        return frozenset(self.calendar.open_days)
