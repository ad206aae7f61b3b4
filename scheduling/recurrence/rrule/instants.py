"""A rule's times as instants: in its zone, up to COUNT or UNTIL, less its EXDATEs."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

from scheduling.recurrence.clock import Clock, clock_of
from scheduling.recurrence.rrule.rule import Rule, Stamp
from scheduling.recurrence.rrule.walls import wall_times
from scheduling.recurrence.stretches import Stretch, at_times
from scheduling.recurrence.units import DAY, LATEST, YEAR, seconds_of

# After this long the calendar repeats itself.
CYCLE_YEARS = 400


def clock_for(stamp: Stamp, default: Clock) -> Clock:
    return clock_of(stamp.zone) if stamp.zone else default


def beginning(rule: Rule, clock: Clock) -> int:
    start = rule.start.wall
    return clock.instants(start.toordinal(), seconds_of(start))[0]


def stretches(rule: Rule, clock: Clock, first: int, last: int) -> Iterator[Stretch]:
    last, holes = min(last, ending(rule, clock)), _holes(rule, clock)
    for stretch in unbounded(rule, clock, first, last) if first <= last else ():
        if part := stretch.within(first, last):
            yield from _around(holes, part)


def unbounded(rule: Rule, clock: Clock, first: int, last: int) -> Iterator[Stretch]:
    """Without COUNT, UNTIL and EXDATE."""
    times: dict[int, Sequence[int]] = {}

    def days() -> Iterator[int]:
        for day, seconds in wall_times(rule, clock.days_over(first, last)):
            times[day] = seconds
            yield day

    for span in clock.walk(days()):
        if stretch := at_times(span, times[span.day], repeating=rule.repeating):
            yield stretch


@lru_cache(maxsize=16_384)
def ending(rule: Rule, clock: Clock) -> int:
    if rule.until:
        own, wall = clock_for(rule.until, clock), rule.until.wall
        return own.day_start(wall.toordinal() + 1) - 1 if rule.until.whole_day else own.fixed(wall)
    return _counted_end(rule, clock, rule.count) if rule.count else LATEST


def _counted_end(rule: Rule, clock: Clock, left: int) -> int:
    first = beginning(rule, clock)
    last = min(first + CYCLE_YEARS * YEAR, LATEST)
    if rule.repeating:  # counts what fires: a repeated hour twice, and a gap not at all
        for stretch in unbounded(rule, clock, first, last):
            if left <= len(stretch.offsets):
                return stretch.base + stretch.offsets[left - 1]
            left -= len(stretch.offsets)
        return last
    for day, times in wall_times(rule, clock.days_over(first, last)):
        if left <= len(times):
            return clock.instants(day, times[left - 1])[-1]
        left -= len(times)
    return last


@lru_cache(maxsize=16_384)
def _holes(rule: Rule, clock: Clock) -> list[tuple[int, int]]:
    """The first and last instant of each exclusion, ordered by the last."""
    holes = []
    for stamp in rule.excluded:
        own, day = clock_for(stamp, clock), stamp.wall.toordinal()
        if stamp.whole_day:
            holes.append((own.day_start(day), own.day_start(day + 1) - 1))
            continue
        for span in own.spans(day):
            if named := at_times(span, [seconds_of(stamp.wall)], repeating=rule.repeating):
                holes.append((named.first, named.first))
    return sorted(holes, key=itemgetter(1))


def _around(holes: list[tuple[int, int]], stretch: Stretch) -> Iterator[Stretch]:
    start, last = stretch.first, stretch.last
    # No hole is longer than two days, so none that ends later than that can reach back here.
    nearby = slice(*(bisect_left(holes, at, key=itemgetter(1)) for at in (start, last + 2 * DAY)))
    for opens, closes in sorted(holes[nearby]):
        if part := stretch.within(start, opens - 1):
            yield part
        start = max(start, closes + 1)
    if part := stretch.within(start, last):
        yield part
