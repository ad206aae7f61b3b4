"""The days that pass a rule's BY parts, a year at a time."""

from bisect import bisect_left
from calendar import isleap
from collections.abc import Iterator
from datetime import MAXYEAR, date, datetime
from functools import lru_cache
from typing import NamedTuple

from scheduling.recurrence.rrule.rule import Rule
from scheduling.recurrence.units import at_places, months_over, on_weekday

# These hold every layout that a year can have.
_SAMPLE_YEARS = range(2001, 2029)


class DayFilter(NamedTuple):
    months: tuple[int, ...]
    month_days: tuple[int, ...]
    year_days: tuple[int, ...]
    weeks: tuple[int, ...]
    week_start: int
    weekdays: tuple[tuple[int, int], ...]
    places_in_month: bool


def day_filter(rule: Rule) -> DayFilter:
    """The rule's own parts, with DTSTART supplying what they leave open."""
    by, start, unit = rule.by, rule.start.wall, rule.frequency.unit
    months, month_days, weekdays = by.get("BYMONTH", ()), by.get("BYMONTHDAY", ()), rule.weekdays
    if not (weekdays or month_days or "BYYEARDAY" in by or "BYWEEKNO" in by):
        if unit == "week":
            weekdays = ((0, start.weekday()),)
        if unit in ("month", "year"):
            month_days = (start.day,)
        if unit == "year":
            months = months or (start.month,)
    return DayFilter(
        months,
        month_days,
        by.get("BYYEARDAY", ()),
        by.get("BYWEEKNO", ()),
        rule.week_start,
        weekdays,
        places_in_month=unit == "month" or bool(months),
    )


def matching_days(rule: Rule, among: range) -> Iterator[int]:
    wanted = day_filter(rule)
    for year in range(date.fromordinal(among.start).year, MAXYEAR + 1):
        new_year = date(year, 1, 1).toordinal()
        if new_year >= among.stop:
            return
        offsets = _matching(wanted, _SAMPLE_BY_LAYOUT[_layout(year)])
        start, stop = (bisect_left(offsets, day - new_year) for day in (among.start, among.stop))
        yield from map(new_year.__add__, offsets[start:stop])


def _layout(year: int) -> tuple[int, bool, bool]:
    # The year before matters to the number of the week in which this one begins.
    return date(year, 1, 1).weekday(), isleap(year), isleap(year - 1)


_SAMPLE_BY_LAYOUT = {_layout(year): year for year in _SAMPLE_YEARS}


@lru_cache(maxsize=8_192)
def _matching(wanted: DayFilter, year: int) -> tuple[int, ...]:
    """As days since 1 January."""
    from dateutil.rrule import YEARLY, rrule

    new_year = date(year, 1, 1).toordinal()
    found = rrule(
        YEARLY,
        dtstart=datetime(year, 1, 1),
        interval=MAXYEAR,  # so that it ends after this year, whether or not it found anything
        wkst=wanted.week_start,
        bymonth=wanted.months or None,
        bymonthday=wanted.month_days or None,
        byyearday=wanted.year_days or None,
        byweekno=wanted.weeks or None,
        byweekday=range(7),
    )
    days = {moment.toordinal() for moment in found}
    if wanted.weekdays:
        days &= set(_on_weekdays(wanted, range(new_year, date(year + 1, 1, 1).toordinal())))
    return tuple(sorted(day - new_year for day in days))


def _on_weekdays(wanted: DayFilter, year: range) -> Iterator[int]:
    # dateutil would want a day to match both MO and 1FR in BYDAY=MO,1FR, where either is enough.
    for period in [month.days for month in months_over(year)] if wanted.places_in_month else [year]:
        for place, weekday in wanted.weekdays:
            days = on_weekday(period, weekday)
            yield from at_places(days, [place]) if place else days
