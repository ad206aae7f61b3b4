"""How a zone's wall clock maps onto instants, gaps and repeated hours included."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from scheduling.recurrence.units import (
    DAY,
    EARLIEST,
    EPOCH_DAY,
    LATEST,
    SECOND,
    moment_of,
    seconds_of,
)
from scheduling.recurrence.zones import zone

_WIDEST_OFFSET = 16 * 3_600


class Showing(Enum):
    """Which time it is that the clock shows a wall time."""

    ONLY = auto()
    FIRST = auto()
    SECOND = auto()
    NEVER = auto()


class Span(NamedTuple):
    """The times of `day` from `start` up to `stop`, each at the instant `base` + itself.

    Where the clock never shows them, `base` is the instant at which the gap ends.
    """

    day: int
    start: int
    stop: int
    base: int
    showing: Showing

    def instant(self, seconds: int) -> int:
        return self.base if self.showing is Showing.NEVER else self.base + seconds


class Clock:
    """Relies on a fact of the tz database: no zone changes its offset twice in three days."""

    def __init__(self, name: str) -> None:
        self.zone = zone(name)
        self.spans = lru_cache(maxsize=512)(self._spans)
        self._lowest_offset = lru_cache(maxsize=64)(self._lowest_offset_near)

    def offset(self, instant: int) -> int:
        local = moment_of(min(max(instant, EARLIEST), LATEST)).astimezone(self.zone)
        return (local.utcoffset() or timedelta()) // SECOND

    def day_of(self, instant: int) -> int:
        return (instant + self.offset(instant)) // DAY + EPOCH_DAY

    def days_over(self, first: int, last: int) -> range:
        """Every day with a wall time that lands from `first` to `last`, and perhaps a spare."""
        earliest = first + self._lowest_offset(first // DAY)
        return range(earliest // DAY + EPOCH_DAY, (last + _WIDEST_OFFSET) // DAY + EPOCH_DAY + 1)

    def instants(self, day: int, seconds: int) -> list[int]:
        """Where a wall time lands: twice in a repeated hour, and at the end of a gap."""
        spans = self.spans(day)
        return [span.instant(seconds) for span in spans if span.start <= seconds < span.stop]

    def fixed(self, wall: datetime) -> int:
        """When something set for `wall` happens: in a repeated hour, the second time."""
        return self.instants(wall.toordinal(), seconds_of(wall))[-1]

    def day_start(self, day: int) -> int:
        return self.instants(day, 0)[0]

    def showing(self, instant: int) -> Showing:
        for span in self.spans(self.day_of(instant)):
            if span.showing is not Showing.NEVER and span.start <= instant - span.base < span.stop:
                return span.showing
        return Showing.ONLY

    def walk(self, days: Iterable[int]) -> Iterator[Span]:
        """The spans of ascending days, in the order in which they happen."""
        held = None
        for day in days:
            for span in self.spans(day):
                # A clock that goes back across midnight returns to a day after the next began.
                if held and held.instant(held.start) < span.instant(span.start):
                    yield held
                    held = None
                if span.stop == DAY and span.showing is Showing.SECOND:
                    held = span
                else:
                    yield span
        if held:
            yield held

    def _lowest_offset_near(self, utc_day: int) -> int:
        return min(self.offset(utc_day * DAY - 1), self.offset((utc_day + 2) * DAY))

    def _spans(self, day: int) -> tuple[Span, ...]:
        midnight = (day - EPOCH_DAY) * DAY
        around = range(midnight - _WIDEST_OFFSET, midnight + DAY + _WIDEST_OFFSET)
        old, new = self.offset(around[0]), self.offset(around[-1])
        if old == new:
            return (Span(day, 0, DAY, midnight - old, Showing.ONLY),)
        change = around[bisect_left(around, True, key=lambda at: self.offset(at) != old)]
        start, stop = sorted(min(max(change + shift - midnight, 0), DAY) for shift in (old, new))
        if new > old:
            between = [Span(day, start, stop, change, Showing.NEVER)]
        else:
            between = [
                Span(day, start, stop, midnight - old, Showing.FIRST),
                Span(day, start, stop, midnight - new, Showing.SECOND),
            ]
        spans = (
            Span(day, 0, start, midnight - old, Showing.ONLY),
            *between,
            Span(day, stop, DAY, midnight - new, Showing.ONLY),
        )
        return tuple(span for span in spans if span.start < span.stop)


@cache
def clock_of(name: str) -> Clock:
    return Clock(name)
