"""The plan pass: turns times that have come into runs, and moves their jobs on."""

from collections import defaultdict
from datetime import datetime
from functools import cache
from typing import Any

from django.db.models import F, FilteredRelation, Q, QuerySet
from django.db.models.functions import Coalesce

from scheduling import clock
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.compiled import Compiled, any_of, given_ids, least
from scheduling.engine.due import DueJob, Settlement, settle, skipped
from scheduling.engine.pauses import Pauses
from scheduling.engine.queues import queue_name
from scheduling.engine.unopposed import admit_unopposed
from scheduling.engine.unreadable import UNCHANGED, Unreadable
from scheduling.models import Cue, Job, Origin, Run

BATCH = 1_000

_soonest = least(
    "next_due_at", lambda _: Job.with_deleted.filter(problem="", next_due_at__isnull=False)
)
_has_cues = any_of(lambda _: Cue.objects.filter(job__in=given_ids()))


def plan(now: datetime, jobs: QuerySet[Job] | None = None, most: int = BATCH) -> int:
    """Plans one batch of due jobs (of `jobs`, if given). Returns how many it found.

    The times are worked out before the lock is taken, and written only for jobs that nobody
    has touched meanwhile. The others are still due, and the next pass reads them again.
    """
    due = _read_due(now, jobs, most)
    if not due:
        return 0
    first = due[0].next_due_at
    pauses, cues = Pauses(due, first, now, unlikely=True), _cues_of(due)
    settlements, broken = [], Unreadable()
    for job in due:
        with broken.catching(job.job_id, job.version):
            settlements.append(settle(job, cues.get(job.job_id, ()), pauses.of(job), now))
    with sql.engine_lock():
        # A pause may have begun while this pass waited for the lock.
        locked_at = max(now, clock.now())
        current = Pauses(due, first, locked_at, unlikely=True)
        if current.spans(now) == pauses.spans(now):
            settlements = _advance(settlements)
            is_work = admit_unopposed(settlements, current, locked_at)
            _record(settlements, now)
            broken.set_aside()
            announce(Topic.RUNS, *([Topic.WORK] if is_work else []))
    return len(due)


def next_due_at() -> datetime | None:
    soonest: datetime | None = _soonest.value()
    return soonest


def read_jobs(jobs: QuerySet[Job]) -> list[DueJob]:
    return [DueJob._make(row) for row in _columns(jobs)]


def _read_due(now: datetime, jobs: QuerySet[Job] | None, most: int) -> list[DueJob]:
    rows = _any_due(most)(now) if jobs is None else _due(jobs, now, most)
    return [DueJob._make(row) for row in rows]


def _due(jobs: QuerySet[Job], now: datetime, most: int) -> QuerySet[Job, Any]:
    """Chosen before the joins, which PostgreSQL would otherwise make for all that are due."""
    batch = jobs.filter(problem="", next_due_at__lte=now).order_by("next_due_at")[:most]
    return _columns(
        Job.with_deleted.filter(pk__in=batch.values("pk")).order_by("next_due_at", "pk")
    )


@cache
def _any_due(most: int) -> Compiled:
    return Compiled(lambda now: _due(Job.with_deleted.all(), now, most))


def _columns(jobs: QuerySet[Job]) -> QuerySet[Job, Any]:
    """Those of a `DueJob`."""
    is_here = Q(operation__deployments__environment=F("environment"))
    return jobs.alias(
        pin=FilteredRelation("operation__deployments", condition=is_here)
    ).values_list(
        *("id", "version", "next_due_at", "last_due_at", "project_id", "operation_id"),
        *("environment_id", "plan__agent_group_id", "plan__pinned_agent_id", "plan__on_primary"),
        *("pin__revision_id", "plan_id", "plan__schedule_id", "plan__request"),
        *("plan__timing_json", "plan__moves", "pin__revision__starting_deadline"),
        queue_name("pin__revision"),
        Coalesce("plan__priority", "pin__revision__priority", 0),
    )


def _cues_of(jobs: list[DueJob]) -> dict[int, list[Cue]]:
    cues, ids = defaultdict(list), [job.job_id for job in jobs]
    for cue in Cue.objects.filter(job__in=sql.each(ids)) if _has_cues(ids=ids) else ():
        cues[cue.job_id].append(cue)
    return cues


def _advance(settlements: list[Settlement]) -> list[Settlement]:
    """Returns those whose jobs nobody has touched since they were read."""
    advanced = sql.update(Job, [each.advanced_job() for each in settlements], where=UNCHANGED)
    won = {row[0] for row in advanced}
    return [each for each in settlements if each.job.job_id in won]


def _record(settlements: list[Settlement], now: datetime) -> None:
    runs = [run for each in settlements for run in each.runs]
    _supersede(
        [run["job_id"] for run in runs if run["origin"] == Origin.HELD and not run["copy"]], now
    )
    # Only a moved time has inputs, and the rows of one statement have the same columns.
    sql.insert(Run, [run for run in runs if "inputs" not in run], or_ignore=True)
    sql.insert(Run, [run for run in runs if "inputs" in run], or_ignore=True)
    fired = [cue for each in settlements for cue in each.fired]
    for cue in fired:
        cue.fired_at, cue.due_at, cue.booted = cue.due_at, None, ""
        cue.ask_at = now if cue.kind == Cue.Kind.SQL else None
    sql.save(fired)


def _supersede(job_ids: list[int], now: datetime) -> None:
    """A job has one held run: its latest."""
    if job_ids:
        held = Run.objects.unadmitted().filter(origin=Origin.HELD, copy=0, started_at=None)
        outcome = skipped("superseded", "a later time fell due while a pause held it", now)
        held.filter(job__in=sql.each(job_ids)).update(**outcome)
