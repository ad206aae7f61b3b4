"""The two day fields of a cron expression, whose L, W and # croniter only partly reads."""

import re
from functools import lru_cache
from typing import NamedTuple

from scheduling.recurrence.cron.values import DAY, WEEKDAY, values_of
from scheduling.recurrence.units import at_places, on_weekday, weekday_of

_FROM_END = re.compile(r"l(?:-([0-9]{1,2}))?(w?)")
_NEAREST = re.compile(r"([0-9]{1,2})w")
_LAST_WEEKDAY = re.compile(r"([0-9]|[a-z]{3})l|l([0-9])")
_NTH_WEEKDAY = re.compile(r"([^#*]+)#([1-5])")
_SATURDAY, _SUNDAY = 5, 6


class Dates(NamedTuple):
    """Places in the month, negative from its end."""

    exact: tuple[int, ...]
    nearest_weekday: tuple[int, ...]

    def among(self, month: range) -> set[int]:
        nearest = (_off_the_weekend(day, month) for day in at_places(month, self.nearest_weekday))
        return {*at_places(month, self.exact), *nearest}


class Weekdays(NamedTuple):
    """Monday is 0. `placed` holds pairs of a place in the month and a weekday."""

    weekly: tuple[int, ...]
    placed: tuple[tuple[int, int], ...]

    def among(self, month: range) -> set[int]:
        days = {day for weekday in self.weekly for day in on_weekday(month, weekday)}
        for place, weekday in self.placed:
            days.update(at_places(on_weekday(month, weekday), [place]))
        return days


def _off_the_weekend(day: int, month: range) -> int:
    if weekday_of(day) == _SATURDAY:
        return day - 1 if day - 1 in month else day + 2
    if weekday_of(day) == _SUNDAY:
        return day + 1 if day + 1 in month else day - 2
    return day


@lru_cache(maxsize=1_024)
def read_dates(field: str) -> Dates:
    exact: set[int] = set()
    nearest: set[int] = set()
    for item in field.split(","):
        if (match := _FROM_END.fullmatch(item)) and int(match[1] or 0) <= 30:
            (nearest if match[2] else exact).add(-1 - int(match[1] or 0))
        elif match := _NEAREST.fullmatch(item):
            nearest.update(values_of(match[1], DAY))
        else:
            exact.update(values_of(item, DAY))
    return Dates(tuple(sorted(exact)), tuple(sorted(nearest)))


@lru_cache(maxsize=1_024)
def read_weekdays(field: str) -> Weekdays:
    weekly: set[int] = set()
    placed: set[tuple[int, int]] = set()
    for item in field.split(","):
        if match := _NTH_WEEKDAY.fullmatch(item):
            placed.update((int(match[2]), weekday) for weekday in _from_monday(match[1]))
        elif match := _LAST_WEEKDAY.fullmatch(item):
            placed.update((-1, weekday) for weekday in _from_monday(match[1] or match[2]))
        else:
            weekly.update(_from_monday(item))
    return Weekdays(tuple(sorted(weekly)), tuple(sorted(placed)))


def _from_monday(item: str) -> list[int]:
    return [(number - 1) % 7 for number in values_of(item, WEEKDAY)]


@lru_cache(maxsize=4_096)
def days_in(month: range, dates: Dates, weekdays: Weekdays, either: bool) -> tuple[int, ...]:
    by_date, by_weekday = dates.among(month), weekdays.among(month)
    return tuple(sorted(by_date | by_weekday if either else by_date & by_weekday))
