"""The watch passes: troubles that come about with no run ending."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from scheduling.engine import sql
from scheduling.engine.alerts.ledger import Kind, Ledger
from scheduling.engine.alerts.subjects import Subject, with_a_task
from scheduling.engine.compiled import Compiled
from scheduling.engine.rescue import AGENT_SILENT
from scheduling.models import Job, Origin, Project, Run, RunState, Trouble
from scheduling.shapes import format_duration

# These carry a due time that had long passed when somebody asked for them.
AFTER_THE_FACT = (Origin.RESTART, Origin.CHILD, Origin.BACKFILL)


def record(survey: Callable[[datetime], Ledger | None], now: datetime) -> None:
    """Looks first without the lock, since there is seldom news."""
    if (draft := survey(now)) and draft.has_news:
        with sql.engine_lock():
            if ledger := survey(now):
                ledger.save()


def watch_runs(now: datetime) -> None:
    record(_survey_runs, now)


def watch_set_aside(now: datetime) -> None:
    record(_survey_set_aside, now)


def projects_naming(threshold: str) -> Any:
    """May hold a few too many."""
    return Project.objects.filter(definition__contains=f'"{threshold}"').values("pk")


def report_delay(ledger: Ledger, subject: Subject, run_id: int, late: timedelta, why: str) -> None:
    rules = ledger.profiles[subject].policy.on("not_started_after")
    if reached := [r for r in rules if r.not_started_after and late >= r.not_started_after]:
        reason = f"Run {run_id} had not started {format_duration(late)} after it was due. {why}"
        ledger.report(subject, Kind.DELAYED, reached, reason.strip(), run_id, ongoing=True)


def _asking(threshold: str) -> Q:
    return Q(project__in=projects_naming(threshold)) | Q(job__alerts__contains=f'"{threshold}"')


def _watched(condition: Q, *fields: str) -> QuerySet[Run, Any]:
    runs = Run.objects.filter(condition, parent=None).order_by("pk")
    return runs.values_list(*Subject._fields, "pk", *fields)


@Compiled
def _unstarted(_: datetime) -> QuerySet[Run, Any]:
    # A run that a pause holds is waiting because somebody wants it to.
    unstarted = Q(state=RunState.WAITING, started_at=None) & ~Q(reason_code="paused")
    unstarted &= ~Q(origin__in=(Origin.HELD, *AFTER_THE_FACT)) & _asking("not_started_after")
    return _watched(unstarted, "due_at", "reason")


@Compiled
def _suspect(_: datetime) -> QuerySet[Run, Any]:
    suspect = Q(reason_code=AGENT_SILENT) | _asking("running_longer_than")
    return _watched(Q(state=RunState.RUNNING) & suspect, "started_at", "reason_code", "reason")


def _survey_runs(now: datetime) -> Ledger | None:
    waiting, running = (
        [(Subject(*row[:4]), row[4:]) for row in rows] for rows in (_unstarted(), _suspect())
    )
    if not (waiting or running):
        return None
    ledger = Ledger({subject for subject, _ in waiting + running}, now)
    for subject, (run_id, due_at, reason) in waiting:
        report_delay(ledger, subject, run_id, now - due_at, reason)
    for subject, (run_id, started_at, code, reason) in running:
        policy, taken = ledger.profiles[subject].policy, now - started_at
        if code == AGENT_SILENT:
            rules = policy.on("lost_agent")
            ledger.report(subject, Kind.SILENT, rules, reason, run_id, ongoing=True)
        rules = policy.on("running_longer_than")
        if reached := [r for r in rules if r.running_longer_than and taken > r.running_longer_than]:
            reason = f"Run {run_id} had been running for {format_duration(taken)}."
            ledger.report(subject, Kind.LONG, reached, reason, run_id, ongoing=True)
    return ledger


def _survey_set_aside(now: datetime) -> Ledger | None:
    known = Trouble.objects.filter(kind=Kind.SET_ASIDE).values_list("subject", flat=True)
    earlier = Q(pk__in=sql.each([int(key.removeprefix("job ")) for key in known]))
    jobs = Job.with_deleted.filter(earlier | (Q(deleted_at=None) & ~Q(problem="")))
    rows = jobs.values_list("project", "operation", "environment", "pk", "problem", "deleted_at")
    problems = {Subject(*row[:4]): "" if row[5] else row[4] for row in rows}
    if not problems:
        return None
    ledger = Ledger(problems, now)
    for subject, problem in problems.items():
        if problem:
            # It will never fail again, so no rule's count of failures can be waited for.
            rules = with_a_task(ledger.profiles[subject].policy.on("failure"))
            ledger.report(subject, Kind.SET_ASIDE, rules, problem, None, ongoing=True)
        else:
            ledger.mend(subject, Kind.SET_ASIDE, "The job is no longer set aside.")
    return ledger
