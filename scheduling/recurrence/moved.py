"""A timing with single times left out or put elsewhere."""

import heapq
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from operator import itemgetter

from scheduling.recurrence.fields import Instant
from scheduling.recurrence.timing import Occurrence, Timing
from scheduling.shapes import Spec, stored

_MOVED = ("Moved here by hand.",)


class Moves(Spec):
    # Each planned time, and where it went. One that went nowhere is skipped.
    pairs: tuple[tuple[Instant, Instant | None], ...] = ()


class MovedTiming(Timing):
    moves: dict[datetime, datetime | None] = {}

    def times(self, after: datetime) -> Iterator[datetime]:
        return (occurrence.at for occurrence in self.occurrences(after))

    def occurrences(self, after: datetime) -> Iterator[Occurrence]:
        added = sorted(to for to in self.moves.values() if to and to > after)
        gone = {*self.moves, *added}
        kept = (each for each in super().occurrences(after) if each.at not in gone)
        return heapq.merge(kept, (Occurrence(at, _MOVED) for at in added), key=itemgetter(0))

    def next_after(self, after: datetime) -> datetime | None:
        return next(self.times(after), None)

    def latest_until(self, after: datetime, until: datetime) -> datetime | None:
        latest = super().latest_until(after, until)
        while latest and latest in self.moves:
            latest = super().latest_until(after, latest - timedelta(seconds=1))
        added = [to for to in self.moves.values() if to and after < to <= until]
        return max(filter(None, [latest, *added]), default=None)

    def moved_from(self, instant: datetime) -> datetime | None:
        return next((at for at, to in self.moves.items() if to == instant), None)


def timing_of(timing_json: str, moves_json: str) -> Timing:
    return _moved(timing_json, moves_json) if moves_json else stored(Timing, timing_json)


@lru_cache(maxsize=256)
def _moved(timing_json: str, moves_json: str) -> Timing:
    moves = dict(stored(Moves, moves_json).pairs)
    return MovedTiming.take(stored(Timing, timing_json), moves=moves)
