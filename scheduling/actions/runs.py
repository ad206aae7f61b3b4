"""What a person may do about a run that exists."""

from django.db.models import QuerySet
from pydantic import Field

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.changes import Topic
from scheduling.engine import stopping
from scheduling.engine.rescue import AGENT_SILENT, lose
from scheduling.models import Role, Run, RunState
from scheduling.shapes import Description, Invalid, Spec

MARKABLE = (RunState.FAILED, RunState.TIMED_OUT, RunState.LOST)


class Excuse(Spec):
    reason: Description = Field(title="Reason", min_length=1)


def cancel(run: Run, *, by: Actor) -> None:
    """Ends a waiting run at once, and tells a running one's agent to stop it."""
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=run) as change:
        this = Run.objects.filter(pk=run.pk)
        if not cancel_waiting(change, this.filter(started_at=None), "cancelled it"):
            stopped = stopping.stop(this, f"Cancelled by {change.by}.", change.now)
            if not stopped and not this.filter(state=RunState.RUNNING).exists():
                raise Invalid.at(message=f"Run {run.pk} has already ended.")
        change.audit("cancelled", run)


def mark_lost(run: Run, *, by: Actor) -> None:
    """Gives up on a run whose agent is silent, so that its operation can run again."""
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=run) as change:
        attempts = run.attempts.filter(finished_at=None, run__reason_code=AGENT_SILENT)
        if not attempts:
            raise Invalid.at(
                message="Only a run whose agent has gone silent can be marked as lost."
            )
        lose(attempts, "marked_lost", f"{change.by} gave it up, its agent being silent", change.now)
        change.audit("marked lost", run)


def mark_succeeded(run: Run, excuse: Excuse, *, by: Actor) -> None:
    """Its attempts keep their results, and the mark stays: nothing more has been loaded."""
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=run) as change:
        if not Run.objects.filter(pk=run.pk, state__in=MARKABLE).update(
            state=RunState.SUCCEEDED,
            reason_code="marked_succeeded",
            noticed=False,  # chains go on, and its task closes
            reason=f"Marked as succeeded by {change.by}: {excuse.reason}",
        ):
            message = "Only a run that failed, timed out or was lost can be marked as succeeded."
            raise Invalid.at(message=message)
        change.audit("marked succeeded", run, after=excuse.to_json())


def cancel_waiting(change: Change, runs: QuerySet[Run], deed: str) -> int:
    reason = f"Cancelled before it started: {change.by} {deed}."
    return stopping.cancel_waiting(runs, reason, change.now)
