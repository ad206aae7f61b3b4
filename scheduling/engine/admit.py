"""The admit pass: the one place that decides whether a waiting run may go ahead."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from django.db.models import Q, QuerySet

from scheduling import clock
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.compiled import any_of
from scheduling.engine.lanes import Decision, Lane
from scheduling.engine.lines import lines_of
from scheduling.engine.live_runs import LiveRun, place_newcomers, read_live
from scheduling.engine.muster import attended
from scheduling.engine.pauses import Pauses
from scheduling.engine.queues import queue_name
from scheduling.engine.replacing import replaces, stop_replaced
from scheduling.models import Run, RunState

# By the ids of an operation and an environment.
Lanes = dict[tuple[int, int], Lane]


def _unadmitted(now: datetime) -> QuerySet[Run]:
    # A run in a queue holds those behind it even while it has no agent.
    concerned = attended(now) | Q(named__isnull=False)
    return Run.objects.unadmitted().alias(named=queue_name()).filter(concerned, retry_at=None)


def _rested(now: datetime) -> QuerySet[Run]:
    return Run.objects.filter(retry_at__lte=now)


_any_unadmitted, _any_rested = any_of(_unadmitted), any_of(_rested)


def admit(now: datetime) -> None:
    """Admits, skips or explains each unadmitted run that an agent could take."""
    if not (retrying := _any_rested(now)) and not _any_unadmitted(now):
        return
    unadmitted, rested = _unadmitted(now), _rested(now)
    with sql.engine_lock():
        # A pause may have begun while this pass waited for the lock.
        now = max(now, clock.now())
        if retrying:  # they are first in line, so nobody else gets their places
            rested.update(admitted=False, retry_at=None)
        candidates = read_live(unadmitted)
        place_newcomers(candidates, now)
        pauses = Pauses(candidates, now, now, unlikely=True)
        decided, free = [], []
        for run in candidates:
            if held_by := pauses.holding(run, run.origin):
                decided.append(
                    (run, {"reason_code": "paused", "reason": f"Waiting: {held_by[0]}."})
                )
            else:
                free.append(run)
        lanes = _lanes_of(free)
        decided += _decide(free, lanes, now)
        rows = [
            {"id": run.id, **_STILL_WAITING, **decision}
            for run, decision in decided
            if decision["reason"] != run.reason or "admitted" in decision
        ]
        if sql.update(Run, rows, where="target.state = 'waiting'"):
            announce(Topic.RUNS, Topic.WORK)
        stop_replaced([pair for lane in lanes.values() for pair in lane.replaced.items()], now)


def _lanes_of(candidates: list[LiveRun]) -> Lanes:
    operations = sql.each({run.operation_id for run in candidates})
    lanes: Lanes = defaultdict(Lane)
    for run in read_live(Run.objects.filter(admitted=True, operation__in=operations)):
        lanes[run.operation_id, run.environment_id].enter(run)
    if replacing := sorted(filter(replaces, candidates), key=lambda run: -run.id):
        waiting = defaultdict(list)
        for run in candidates:
            waiting[run.operation_id, run.environment_id].append(run)
        for run in replacing:
            key = run.operation_id, run.environment_id
            lanes[key].make_way(run, waiting[key])
    return lanes


def _decide(runs: list[LiveRun], lanes: Lanes, now: datetime) -> Iterator[tuple[LiveRun, Decision]]:
    """A run takes its place against overlap and in its queue together, or takes neither."""
    lines = lines_of(runs)
    queued = Run.objects.filter(pk__in=sql.each([run.id for run in runs if run.named_queue]))
    staffed = set(queued.filter(attended(now)).values_list("pk", flat=True))
    for run in runs:
        key, line = (run.operation_id, run.environment_id), lines.get(run.queue_id)
        lane = lanes[key]
        if run.id in lane.replaced:
            continue
        decision: Decision = {}
        if not run.named_queue or run.id in staffed:
            decision = lane.decide(run, line.obstacle(run.project_id) if line else "", now)
            yield run, decision
        if line and "admitted" in decision:
            line.enter(run.id, run.project_id)
        elif line and "finished_at" not in decision:
            line.hold(run.id, run.project_id)


_STILL_WAITING = {
    "state": RunState.WAITING,
    "admitted": False,
    "ready_at": None,
    "finished_at": None,
}


def withdraw(runs: QuerySet[Run], code: str, reason: str) -> int:
    """Takes back the admission of runs that no agent has claimed yet.

    One between attempts is left alone: it comes up for admission when its delay ends.
    """
    waiting = runs.filter(state=RunState.WAITING, retry_at=None).exclude(reason_code=code)
    return waiting.update(admitted=False, ready_at=None, reason_code=code, reason=reason)
