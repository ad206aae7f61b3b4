"""The admit pass: the one place that decides whether a waiting run may go ahead."""

from collections import defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.due import skipped
from scheduling.engine.pauses import Pauses
from scheduling.engine.presence import staffed_groups
from scheduling.models import Origin, Run, RunState
from scheduling.models.runs import FROM_SCHEDULE

MOST_WAITING = 10


class _Run(NamedTuple):
    id: int
    state: str
    origin: str
    copy: int
    due_at: datetime
    reason: str
    project_id: int
    operation_id: int
    environment_id: int
    job_id: int | None
    schedule_id: int | None
    overlap: str


class _Lane:
    """The runs of one operation in one environment that are ahead of a newcomer."""

    def __init__(self) -> None:
        self.admitted: list[_Run] = []
        self.in_line: list[_Run] = []

    def decide(self, run: _Run, now: datetime) -> dict[str, Any]:
        blocker = next((other for other in self.admitted if _clash(run, other)), None)
        if run.origin == Origin.SCHEDULED and (refusal := self._refuse(run, blocker, now)):
            return refusal
        # A copy must not slip past a run that is waiting for all the copies to end.
        if blocker := blocker or next((o for o in self.in_line if _clash(run, o)), None):
            self.in_line.append(run)
            return {"reason_code": "overlap", "reason": f"Waiting for run {blocker.id} to end."}
        self.admitted.append(run)
        reason = "Waiting for a free slot on an agent."
        return {
            "reason_code": "no_slot",
            "reason": reason,
            "admitted": True,
            "ready_at": run.due_at,
        }

    def _refuse(self, run: _Run, blocker: _Run | None, now: datetime) -> dict[str, Any] | None:
        if blocker is None:
            waiting = (o.job_id == run.job_id and _is_backlog(o) for o in self.admitted)
            if run.copy or sum(waiting) < MOST_WAITING:
                return None
            return skipped("backlog", f"the job already had {MOST_WAITING} runs waiting", now)
        if blocker.origin not in FROM_SCHEDULE:  # behind a manual run, one scheduled run waits
            ahead = (o for o in self.in_line if o.origin == Origin.SCHEDULED and _clash(run, o))
            blocker = next(ahead, None)
        if blocker is None:
            return None
        return skipped("overlap", f"run {blocker.id} was still {blocker.state}", now)


def _is_backlog(run: _Run) -> bool:
    return run.origin == Origin.SCHEDULED and run.state == RunState.WAITING


def _clash(run: _Run, other: _Run) -> bool:
    own_copies = run.job_id == other.job_id and run.copy and other.copy and run.copy != other.copy
    return "forbid" in (run.overlap, other.overlap) and not own_copies


def admit(now: datetime) -> int:
    """Admits, skips or explains each unadmitted run that an agent could take.

    Returns how many are left waiting for their turn.
    """
    unadmitted = Run.objects.filter(state=RunState.WAITING, admitted=False)
    if not unadmitted.exists():
        return 0
    with sql.engine_lock():
        candidates = _read(unadmitted.filter(agent_group__in=staffed_groups(now)))
        operations = sql.each({run.operation_id for run in candidates})
        lanes: dict[tuple[int, int], _Lane] = defaultdict(_Lane)
        for run in _read(Run.objects.filter(admitted=True, operation__in=operations)):
            lanes[run.operation_id, run.environment_id].admitted.append(run)
        pauses = Pauses(candidates, now, now)
        decisions = []
        for run in candidates:
            if run.origin != Origin.MANUAL and (held_by := pauses.of(run)):
                decision = {"reason_code": "paused", "reason": f"Waiting: {held_by[0]}."}
            else:
                decision = lanes[run.operation_id, run.environment_id].decide(run, now)
            if decision["reason"] != run.reason or "admitted" in decision:
                decisions.append({"id": run.id, **_STILL_WAITING, **decision})
        if sql.update(Run, decisions, where="target.state = 'waiting'"):
            announce(Topic.RUNS, Topic.WORK)
    return sum(len(lane.in_line) for lane in lanes.values())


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


def _read(runs: QuerySet[Run]) -> list[_Run]:
    """Oldest first."""
    rows = runs.values_list(*_Run._fields[:-2], "plan__schedule_id", "revision__overlap")
    return sorted(map(_Run._make, rows), key=lambda run: (run.due_at, run.id))
