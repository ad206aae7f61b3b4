"""Several jobs' times laid side by side, a day at a time."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby, repeat
from operator import itemgetter
from typing import NamedTuple

from scheduling.recurrence.clock import Clock
from scheduling.recurrence.stretches import Stretch
from scheduling.recurrence.timing import Timing
from scheduling.recurrence.units import DAY, instant_of

LOOK_AHEAD = 400 * DAY


class Part(NamedTuple):
    job: str
    shift: int
    offsets: Sequence[int]


class Page(NamedTuple):
    """One day. Days that look alike have equal `parts`, so only one of them needs reading."""

    start: int
    parts: tuple[Part, ...]

    @property
    def size(self) -> int:
        return sum(len(part.offsets) for part in self.parts)

    @property
    def last(self) -> tuple[int, str]:
        return max((self.start + shift + offsets[-1], job) for job, shift, offsets in self.parts)

    @property
    def first(self) -> tuple[int, str]:
        return min((self.start + shift + offsets[0], job) for job, shift, offsets in self.parts)

    @property
    def is_shared(self) -> bool:
        return len({part.job for part in self.parts}) > 1

    def entries(self) -> Iterator[tuple[int, str]]:
        """Instants with their jobs, in order. A job's triggers that agree count once."""
        streams = [
            zip(map((self.start + shift).__add__, offsets), repeat(job))
            for job, shift, offsets in self.parts
        ]
        return map(itemgetter(0), groupby(heapq.merge(*streams)))


def pages(
    timings: Mapping[str, Timing], clock: Clock, after: datetime, reach: int = LOOK_AHEAD
) -> Iterator[Page]:
    """The days on `clock` that hold a time, for `reach` seconds from each trigger's next time."""
    frames = {job: timing.frame(after) for job, timing in timings.items()}
    soonest = instant_of(after) + 1
    nexts = [
        stretch.first
        for job, timing in timings.items()
        for stream in timing.stretches(frames[job], soonest)
        if (stretch := next(stream, None))
    ]
    for first, last in _periods(nexts, reach):
        streams = [
            _by_day(job, stream, clock)
            for job, timing in timings.items()
            for stream in timing.stretches(frames[job], max(first, soonest), last)
        ]
        for day, group in groupby(heapq.merge(*streams, key=itemgetter(0)), itemgetter(0)):
            start = clock.day_start(day)
            parts = (Part(job, part.base - start, part.offsets) for _, job, part in group)
            yield Page(start, tuple(parts))


def _periods(starts: list[int], reach: int) -> list[tuple[int, int]]:
    """From `reach` before each start to `reach` after it, joined where they touch."""
    periods: list[tuple[int, int]] = []
    for start in sorted(starts):
        joins = periods and start - reach <= periods[-1][1] + 2 * DAY
        periods.append((periods.pop()[0] if joins else start - reach, start + reach))
    return periods


def _by_day(
    job: str, stream: Iterator[Stretch], clock: Clock
) -> Iterator[tuple[int, str, Stretch]]:
    return ((day, job, part) for stretch in stream for day, part in stretch.by_day(clock))
