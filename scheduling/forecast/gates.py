"""Admission in a forecast: the engine's own rules of overlap and queues, on played runs."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from datetime import datetime

from scheduling.engine.lanes import Lane
from scheduling.engine.lines import Line
from scheduling.engine.queues import QueueKey
from scheduling.engine.replacing import replaces
from scheduling.forecast.work import Cause, Played, Work
from scheduling.models import Queue


class Gate:
    """The unfinished runs of work that shares lanes or queues, and so is decided together."""

    __slots__ = ("admitted", "waiting")

    def __init__(self) -> None:
        self.admitted: list[Played] = []
        self.waiting: list[Played] = []

    def decide(
        self, free: list[Played], widths: Mapping[QueueKey, int], now: datetime
    ) -> Iterator[Played]:
        """Yields each that is admitted or dropped. `free` are the waiting that no pause holds."""
        lanes: dict[tuple[int, int], Lane] = defaultdict(Lane)
        lines = _Lines(widths)
        # The run that a newcomer to each lane or queue finds there.
        ahead: dict[Hashable, Played] = {}
        for run in self.admitted:
            lanes[run.work.lane].enter(run.as_live())
            ahead[run.work.lane] = ahead[run.work.queue] = run
            if run.work.queue:
                lines[run.work.queue].enter(run.id, run.work.project_id)
        for run in free:
            live = run.as_live()
            if run.work.queue and live.queued_at is None:
                live.queued_at = now
        free.sort(key=lambda run: run.as_live().rank())
        yield from self._replace(free, lanes)
        rivals = Counter(run.work.lane for run in free)
        for run in free:
            if run.is_dropped:
                continue
            work, live, key = run.work, run.as_live(), run.work.lane
            line = lines[work.queue] if work.queue else None
            obstacle = line.obstacle(work.project_id) if line else ""
            if obstacle and rivals[key] == 1 and key not in lanes and not live.start_by:
                decision = {"reason_code": Cause.QUEUE}  # most of a long line
            else:
                decision = lanes[key].decide(live, obstacle, now)
            live.reason_code = decision["reason_code"]
            cause = Cause(live.reason_code)
            behind = ahead.get(work.queue if cause == Cause.QUEUE else key)
            if "admitted" in decision:
                run.is_admitted = True
                ahead[key] = ahead[work.queue] = run
                if line:
                    line.enter(run.id, work.project_id)
                yield run
            elif "finished_at" in decision:
                run.is_dropped, run.cause, run.behind = True, cause, behind
                yield run
            else:
                run.held_up(cause, behind)
                if line:
                    line.hold(run.id, work.project_id)

    def _replace(self, free: list[Played], lanes: dict[tuple[int, int], Lane]) -> Iterator[Played]:
        if not (newcomers := [run for run in free if replaces(run.as_live())]):
            return
        waiting = defaultdict(list)
        for run in free:
            waiting[run.work.lane].append(run.as_live())
        for run in sorted(newcomers, key=lambda run: -run.id):
            lanes[run.work.lane].make_way(run.as_live(), waiting[run.work.lane])
        for run in (*self.admitted, *free):
            if run.work.lane in lanes and run.id in lanes[run.work.lane].replaced:
                run.is_dropped, run.cause, run.behind = True, Cause.REPLACED, None
                yield run


class _Lines(dict[QueueKey, Line]):
    def __init__(self, widths: Mapping[QueueKey, int]) -> None:
        self._widths = widths

    def __missing__(self, key: QueueKey) -> Line:
        line = self[key] = Line(Queue(name=key.name, width=self._widths.get(key, 1)))
        return line


def gates_for(works: Iterable[Work]) -> dict[Work, Gate]:
    """Two share a gate if lanes and queues lead from one to the other."""
    leaders: dict[Hashable, Hashable] = {}

    def leader(key: Hashable) -> Hashable:
        while key in leaders:
            key = leaders[key]
        return key

    works = list(works)
    for work in works:
        if work.queue and (own := leader(work.lane)) != (other := leader(work.queue)):
            leaders[own] = other
    gates: dict[Hashable, Gate] = defaultdict(Gate)
    return {work: gates[leader(work.lane)] for work in works}
