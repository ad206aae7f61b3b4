"""`overlap: replace`. The newest run waits, as under `forbid`, for those that it has stopped."""

from collections.abc import Sequence
from datetime import datetime

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.live_runs import LiveRun
from scheduling.models import Origin, Run, RunState

# The others wait their turn.
_REPLACERS = (Origin.SCHEDULED, Origin.STARTUP, Origin.MANUAL, Origin.RESTART)


def replaces(run: LiveRun) -> bool:
    return run.overlap == "replace" and run.origin in _REPLACERS and run.started_at is None


def gives_way(run: LiveRun, newcomer: LiveRun) -> bool:
    return run.id < newcomer.id and run.origin != Origin.BACKFILL


def stop_replaced(replaced: Sequence[tuple[int, int]], now: datetime) -> None:
    """Each is the id of a run and of its replacement."""
    if not replaced:
        return
    reasons = {old: f"Cancelled: run {new} replaced it." for old, new in replaced}
    ended = {"state": RunState.CANCELLED, "reason_code": "replaced", "finished_at": now}
    released = {"admitted": False, "ready_at": None, "retry_at": None}
    waiting = [{"id": pk, "reason": why, **ended, **released} for pk, why in reasons.items()]
    running = [{"id": pk, "stop_reason": why} for pk, why in reasons.items()]
    # One that changes state between the two is caught by the next pass.
    changed = sql.update(Run, waiting, where="target.state = 'waiting'")
    changed += sql.update(
        Run, running, where="target.state = 'running' AND target.stop_reason = ''"
    )
    if changed:
        announce(Topic.RUNS, Topic.WORK)
