from datetime import datetime

from django.db.models import QuerySet

from scheduling.changes import Topic, announce
from scheduling.models import Run, RunState


def cancel_waiting(runs: QuerySet[Run], reason: str, now: datetime) -> int:
    cancelled = runs.filter(state=RunState.WAITING).update(
        state=RunState.CANCELLED,
        reason_code="cancelled",
        reason=reason,
        finished_at=now,
        admitted=False,
        ready_at=None,
        retry_at=None,
    )
    if cancelled:
        announce(Topic.RUNS)
    return cancelled


def stop(runs: QuerySet[Run], reason: str, now: datetime) -> int:
    """Ends the waiting ones at once, and tells the agents of running ones to stop them."""
    cancelled = cancel_waiting(runs, reason, now)
    if asked := runs.filter(state=RunState.RUNNING, stop_reason="").update(stop_reason=reason):
        announce(Topic.RUNS, Topic.WORK)
    # One may have failed between those two statements, and now wait for another attempt.
    return cancelled + asked + cancel_waiting(runs, reason, now)
