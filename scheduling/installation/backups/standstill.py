"""Keeps a restored copy from repeating what the original did after the backup."""

from datetime import datetime
from typing import NamedTuple

from scheduling.actions import Actor
from scheduling.actions.change import changing
from scheduling.engine.alerts.outbox import unsent
from scheduling.engine.pauses import EVERYTHING, on
from scheduling.engine.plan import plan
from scheduling.engine.rescue import lose
from scheduling.engine.stopping import cancel_waiting
from scheduling.models import Attempt, Organisation, Pause, Run, RunState


class Standstill(NamedTuple):
    cancelled: int
    lost: int


def bring_to_a_standstill(taken_at: datetime) -> Standstill:
    with changing(Actor.command_line()) as change:
        # Times that were due but not yet planned lie before the freeze, and would be caught up.
        while plan(taken_at):
            pass
        cause = "the installation was restored from a backup made while it was"
        cancelled = cancel_waiting(Run.objects.all(), f"Cancelled: {cause} waiting.", taken_at)
        # A run that has a reason to stop gets no further attempt.
        lost = Run.objects.filter(state=RunState.RUNNING).update(stop_reason="Restored.")
        lose(Attempt.objects.filter(finished_at=None), "restored", f"{cause} running", taken_at)
        # So no ending starts a chain or raises an alert.
        Run.objects.filter(noticed=False, finished_at__isnull=False).update(noticed=True)
        unsent().delete()
        _freeze(taken_at, change.by)
        change.audit("restored", Organisation.get(), name=f"Backup of {taken_at:%F %T} UTC")
    return Standstill(cancelled, lost)


def _freeze(since: datetime, by: str) -> None:
    """In place of any earlier freeze, which may have an end or hold its runs."""
    Pause.objects.active(since).filter(on([EVERYTHING])).update(ends_at=since)
    scope, target_id = EVERYTHING
    reason = "restored from a backup"
    Pause.objects.create(scope=scope, target_id=target_id, starts_at=since, by=by, reason=reason)
