"""The runs that fall due in a forecast: by the clock, after their own end, or after others'."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from heapq import heappop, heappush
from itertools import count
from math import inf

from scheduling.forecast.work import Played, Work
from scheduling.forecast.workload import Workload
from scheduling.models import Origin
from scheduling.recurrence import AfterEnd
from scheduling.recurrence.moved import timing_of
from scheduling.recurrence.units import EPOCH


class _Series:
    """The jobs that share a timing, which is not even parsed until its first time comes."""

    def __init__(self) -> None:
        self.works: list[Work] = []
        self.times: Iterator[float] | None = None


class Arrivals:
    def __init__(self, workload: Workload, start: float) -> None:
        self._ids = count(max((run.id for run in workload.live), default=0) + 1)
        self._order = count()
        self._coming: list[tuple[float, int, _Series | tuple[Work, str, int]]] = []
        self._chains = workload.chains
        self._followers: dict[tuple[int, int], list[Work]] = defaultdict(list)
        self._succeeded: dict[Work, set[int]] = defaultdict(set)
        self.timings_read = 0
        shared: dict[tuple[str, str, float], _Series] = defaultdict(_Series)
        for work in workload.jobs.values():
            if work.next_due is not None:
                shared[work.timing_json, work.moves, work.next_due].works.append(work)
        for (_, _, due), series in shared.items():
            self._add(max(due, start), series)
        for work, copy, due in workload.copies:
            self._add(max(due, start), (work, Origin.SCHEDULED, copy))
        for work, followed in workload.chains.items():
            for operation_id in followed:
                self._followers[operation_id, work.environment_id].append(work)

    @property
    def next_at(self) -> float:
        return self._coming[0][0] if self._coming else inf

    def due(self, now: float) -> list[Played]:
        """In the order in which the engine would number them."""
        found: list[tuple[Work, str, int]] = []
        while self._coming and self._coming[0][0] <= now:
            _, _, source = heappop(self._coming)
            if not isinstance(source, _Series):
                found.append(source)
            elif self._advance(source, now):
                found += [(work, Origin.SCHEDULED, 0) for work in source.works]
        found.sort(key=lambda each: each[0].job_id or 0)
        return [Played(next(self._ids), work, now, origin, copy) for work, origin, copy in found]

    def follow(self, run: Played, now: float) -> None:
        """Adds what the end of a run sets off."""
        work = run.work
        if run.copy and work.timing_json:
            timing = timing_of(work.timing_json, work.moves)
            for trigger in timing.triggers:
                if isinstance(trigger, AfterEnd) and (
                    at := timing.next_allowed(EPOCH + timedelta(0, now) + trigger.delay)
                ):
                    self._add(at.timestamp(), (work, Origin.SCHEDULED, run.copy))
        if self._followers and not run.is_dropped:
            for follower in self._followers.get(work.lane, ()):
                self._succeeded[follower].add(work.operation_id)
                if self._succeeded[follower] >= self._chains[follower]:
                    del self._succeeded[follower]
                    self._add(now, (follower, Origin.CHAINED, 0))

    def _advance(self, series: _Series, now: float) -> bool:
        """Whether `now` is one of its times. A job's next time may be an event's instead."""
        is_due = True
        if series.times is None:
            self.timings_read += 1
            series.times = iter(())
            with suppress(ValueError):  # the plan pass sets such a job aside
                timing = timing_of(series.works[0].timing_json, series.works[0].moves)
                after = EPOCH + timedelta(0, now, -1)
                series.times = (at.timestamp() for at in timing.times(after))
            first = next(series.times, None)
            if not (is_due := first == now) and first:
                self._add(first, series)
        if is_due and (following := next(series.times, None)):
            self._add(following, series)
        return is_due

    def _add(self, at: float, source: _Series | tuple[Work, str, int]) -> None:
        heappush(self._coming, (at, next(self._order), source))
