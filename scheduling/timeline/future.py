"""A job's planned times on an axis, at a cost that does not grow with their number."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import ceil, inf
from typing import NamedTuple

from scheduling.models import Pause
from scheduling.recurrence import Timing
from scheduling.recurrence.moved import MovedTiming
from scheduling.recurrence.units import instant_of, moment_of
from scheduling.timeline.bars import Axis, Bar


class Cluster(NamedTuple):
    """Times within one column of each other."""

    first: int
    last: int
    size: int


def planned_times(timing: Timing, axis: Axis, now: float) -> list[Cluster]:
    first, last = max(ceil(axis.start), int(now) + 1), int(axis.end) - 1
    if first > last:
        return []
    moves = timing.moves if isinstance(timing, MovedTiming) else {}
    added = [instant_of(to) for to in moves.values() if to]
    clusters = {Cluster(at, at, 1) for at in added if first <= at <= last}
    # The stretches between the times that were skipped or moved away.
    for gone in [*sorted(at for at in map(instant_of, moves) if first <= at <= last), last + 1]:
        if first < gone:
            clusters.update(_clusters(timing, first, gone - 1, ceil(axis.column)))
        first = gone + 1
    return sorted(clusters)


def _clusters(timing: Timing, first: int, last: int, column: int) -> Iterator[Cluster]:
    for stream in timing.stretches(timing.frame(moment_of(first)), first, last):
        for base, offsets, _, _ in stream:
            index = 0
            while index < len(offsets):
                stop = bisect_left(offsets, offsets[index] + column, index)
                yield Cluster(base + offsets[index], base + offsets[stop - 1], stop - index)
                index = stop


def planned_bars(times: Sequence[Cluster], seconds: float, pauses: Sequence[Pause]) -> list[Bar]:
    spans = sorted(span_of(pause) for pause in pauses)
    bars, covered_until, taken = [], -inf, 0
    for first, last, size in times:
        while taken < len(spans) and spans[taken][0] <= first:
            covered_until, taken = max(covered_until, spans[taken][1]), taken + 1
        kind = "paused" if first < covered_until else "planned"
        bars.append(Bar(kind, first, last + seconds, size))
    return bars


def span_of(pause: Pause) -> tuple[float, float]:
    return pause.starts_at.timestamp(), pause.ends_at.timestamp() if pause.ends_at else inf
