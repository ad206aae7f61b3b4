"""The rescue pass: deals with attempts whose agent has died or gone silent."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.finish import finish
from scheduling.engine.stopping import stop
from scheduling.messages import CLEAN_UP, STOP_GRACE, Report, StepResult
from scheduling.models import Attempt, Process, Run, RunState
from scheduling.shapes import stored
from scheduling.specs import OperationSpec
from scheduling.specs.operation import SILENCE as SILENCE

AGENT_SILENT = "agent_silent"


def rescue(now: datetime) -> None:
    """Flags a silent agent's runs. They may still be at work, so they are lost only once
    the agent's own keeper must have stopped them."""
    live = Attempt.objects.filter(finished_at=None)
    # By session: a new process of the same agent says nothing about the old one's attempts.
    beats = Process.objects.filter(token=OuterRef("session")).values("seen_at")
    heard = live.annotate(heard_at=Coalesce(Subquery(beats), "started_at"))
    silent = list(heard.filter(heard_at__lte=now - SILENCE).select_related("run__revision"))
    flagged = Run.objects.filter(state=RunState.RUNNING, reason_code=AGENT_SILENT)
    if not silent and not flagged.exists():
        return
    overdue = [attempt.pk for attempt in silent if _must_have_stopped(attempt, now)]
    given_up = [attempt.pk for attempt in silent if _is_given_up(attempt, now - attempt.heard_at)]
    run_ids = sql.each([attempt.run_id for attempt in silent])
    with transaction.atomic():
        cause = "its agent went silent, and its timeout has passed"
        lose(live.filter(pk__in=sql.each(overdue)), AGENT_SILENT, cause, now)
        cause = "its agent was silent for longer than its operation allows"
        lose(live.filter(pk__in=sql.each(given_up)), AGENT_SILENT, cause, now)
        changed = flagged.exclude(pk__in=run_ids).update(reason_code="", reason="")
        changed += Run.objects.filter(
            pk__in=run_ids, state=RunState.RUNNING, reason_code=""
        ).update(
            reason_code=AGENT_SILENT, reason="Its agent has gone silent; it may still be running."
        )
        if changed:
            announce(Topic.RUNS)


def _spec_of(attempt: Attempt) -> OperationSpec | None:
    try:
        return stored(OperationSpec, attempt.run.revision.definition)
    except ValueError:  # its revision cannot be read: it is flagged, and left to a person
        return None


def _is_given_up(attempt: Attempt, silence: timedelta) -> bool:
    spec = _spec_of(attempt)
    return bool(spec and spec.lost_after and spec.lost_after <= silence)


def _must_have_stopped(attempt: Attempt, now: datetime) -> bool:
    if (spec := _spec_of(attempt)) is None:
        return False
    clean_up = CLEAN_UP if any(step.always for _, step in spec.every_step()) else timedelta()
    return attempt.started_at + spec.timeout + clean_up + STOP_GRACE < now


def lose(attempts: QuerySet[Attempt], code: str, cause: str, now: datetime) -> None:
    by_agent = defaultdict(list)
    for attempt in attempts:
        steps = [_abandoned(step) for step in attempt.steps]
        by_agent[attempt.agent_id].append(
            Report(
                attempt.pk, attempt.started_at, RunState.LOST, code, f"Lost: {cause}.", now, steps
            )
        )
    for agent_id, reports in by_agent.items():
        finish(agent_id, reports)
    if lost := [report.attempt_id for reports in by_agent.values() for report in reports]:
        parents = Attempt.objects.filter(pk__in=sql.each(lost)).values("run")
        stop(Run.objects.filter(parent__in=parents), "Cancelled: its parent run was lost.", now)


def _abandoned(step: StepResult) -> StepResult:
    if step.state == RunState.WAITING:
        return replace(step, state=RunState.SKIPPED, reason="The run was lost before it.")
    if step.state == RunState.RUNNING:
        return replace(step, state=RunState.LOST, reason="How it ended is not known.")
    return step
