"""A rule's wall times, day by day, before any zone or end applies."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby, product

from scheduling.recurrence.rrule.days import matching_days
from scheduling.recurrence.rrule.rule import Rule
from scheduling.recurrence.stretches import compact
from scheduling.recurrence.units import DAY, at_places, month_of, seconds_of

DayTimes = tuple[int, Sequence[int]]

_TIME_PARTS = (("BYHOUR", 3_600, 24), ("BYMINUTE", 60, 60), ("BYSECOND", 1, 60))
_MOST_DAYS_IN = {"day": 1, "week": 7, "month": 31, "year": 366}


def wall_times(rule: Rule, among: range) -> Iterator[DayTimes]:
    start = rule.start.wall
    among = range(max(among.start, start.toordinal()), among.stop)
    if not among:
        return
    for day, times in (_within_days if rule.repeating else _across_days)(rule, among):
        if day == start.toordinal():
            times = times[bisect_left(times, seconds_of(start)) :]
        if times and day in among:
            yield day, times


@lru_cache(maxsize=1_024)
def times_in_period(rule: Rule) -> Sequence[int]:
    """The seconds into each day, or into each period if that is shorter."""
    start = seconds_of(rule.start.wall)
    choices = [
        [value * size for value in rule.by.get(name, [start // size % count])]
        for name, size, count in _TIME_PARTS
        if size < rule.frequency.seconds
    ]
    times = list(map(sum, product(*choices)))
    if rule.repeating and "BYSETPOS" in rule.by:
        times = sorted(set(at_places(times, rule.by["BYSETPOS"])))
    return compact(times)


def _across_days(rule: Rule, among: range) -> Iterator[DayTimes]:
    times, places = times_in_period(rule), rule.by.get("BYSETPOS", ())
    period_of = partial(_period, rule)
    first_period = period_of(rule.start.wall.toordinal())
    # BYSETPOS counts in whole periods, even where DTSTART or the search cuts one.
    margin = _MOST_DAYS_IN[rule.frequency.unit] - 1 if places else 0
    days = matching_days(rule, range(among.start - margin, among.stop + margin))
    positions = cache(lambda size: sorted(set(at_places(range(size), places))))
    for period, group in groupby(days, period_of):
        if (period - first_period) % rule.interval:
            continue
        if not places:
            yield from ((day, times) for day in group)
            continue
        chosen = list(group)
        picked = positions(len(chosen) * len(times))
        for index, same_day in groupby(picked, lambda position: position // len(times)):
            yield chosen[index], tuple(times[position % len(times)] for position in same_day)


def _period(rule: Rule, day: int) -> int:
    match rule.frequency.unit:
        case "day":
            return day
        case "week":
            return (day - 1 - rule.week_start) // 7
        case "month":
            return month_of(day).serial
    return month_of(day).serial // 12


def _within_days(rule: Rule, among: range) -> Iterator[DayTimes]:
    start, unit = rule.start.wall, rule.frequency.seconds
    origin, step = start.toordinal() * DAY + seconds_of(start) // unit * unit, unit * rule.interval
    filtered = unit > 1 or any(name in rule.by for name, _, _ in _TIME_PARTS)
    if not times_in_period(rule):
        return
    by_phase = _times_by_phase(rule) if filtered else None
    for day in matching_days(rule, among):
        phase = (origin - day * DAY) % step
        yield day, range(phase, DAY, step) if by_phase is None else by_phase.get(phase, ())


@lru_cache(maxsize=256)
def _times_by_phase(rule: Rule) -> Mapping[int, Sequence[int]]:
    """A day's times, by the second at which its first period begins."""
    unit, inside = rule.frequency.seconds, times_in_period(rule)
    allowed = [
        [value * size for value in rule.by.get(name, range(count))]
        for name, size, count in _TIME_PARTS
        if size >= unit
    ]
    times: dict[int, list[int]] = defaultdict(list)
    for begins in map(sum, product(*allowed)):
        times[begins % (unit * rule.interval)] += [begins + offset for offset in inside]
    return {phase: compact(seconds) for phase, seconds in times.items()}
