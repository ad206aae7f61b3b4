"""The admit pass: the one place that decides whether a waiting run may go ahead."""

from collections import defaultdict
from datetime import datetime

from django.db.models import QuerySet

from scheduling import clock
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.lanes import Lane, LiveRun
from scheduling.engine.pauses import Pauses
from scheduling.engine.presence import staffed_groups
from scheduling.models import Run, RunState
from scheduling.models.runs import FROM_SCHEDULE


def admit(now: datetime) -> None:
    """Admits, skips or explains each unadmitted run that an agent could take."""
    unadmitted = Run.objects.unadmitted().filter(agent_group__in=staffed_groups(now))
    if not unadmitted.exists():
        return
    with sql.engine_lock():
        # A pause may have begun while this pass waited for the lock.
        now = max(now, clock.now())
        candidates = _read(unadmitted)
        operations = sql.each({run.operation_id for run in candidates})
        lanes: dict[tuple[int, int], Lane] = defaultdict(Lane)
        for run in _read(Run.objects.filter(admitted=True, operation__in=operations)):
            lanes[run.operation_id, run.environment_id].enter(run)
        pauses = Pauses(candidates, now, now)
        decisions = []
        for run in candidates:
            if run.origin in FROM_SCHEDULE and (held_by := pauses.of(run)):
                decision = {"reason_code": "paused", "reason": f"Waiting: {held_by[0]}."}
            else:
                decision = lanes[run.operation_id, run.environment_id].decide(run, now)
            if decision["reason"] != run.reason or "admitted" in decision:
                decisions.append({"id": run.id, **_STILL_WAITING, **decision})
        if sql.update(Run, decisions, where="target.state = 'waiting'"):
            announce(Topic.RUNS, Topic.WORK)


_STILL_WAITING = {
    "state": RunState.WAITING,
    "admitted": False,
    "ready_at": None,
    "finished_at": None,
}


def withdraw(runs: QuerySet[Run], code: str, reason: str) -> int:
    """Takes back the admission of runs that no agent has claimed yet."""
    waiting = runs.filter(state=RunState.WAITING).exclude(reason_code=code)
    return waiting.update(admitted=False, ready_at=None, reason_code=code, reason=reason)


def _read(runs: QuerySet[Run]) -> list[LiveRun]:
    """Oldest first."""
    rows = runs.values_list(*LiveRun._fields[:-2], "plan__schedule_id", "revision__overlap")
    return sorted(map(LiveRun._make, rows), key=lambda run: (run.due_at, run.id))
