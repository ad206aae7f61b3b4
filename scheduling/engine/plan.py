"""The plan pass: turns times that have come into runs, and moves their jobs on."""

from collections import defaultdict
from datetime import datetime

from django.db.models import QuerySet, Subquery

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.due import DueJob, Settlement, settle, skipped
from scheduling.engine.pauses import Pauses
from scheduling.engine.unreadable import UNCHANGED, Unreadable
from scheduling.models import Cue, Deployment, Job, Origin, Run

BATCH = 1_000


def plan(now: datetime, jobs: QuerySet[Job] | None = None, most: int = BATCH) -> int:
    """Plans one batch of due jobs (of `jobs`, if given). Returns how many it found.

    The times are worked out before the lock is taken, and written only for jobs that nobody
    has touched meanwhile. The others are still due, and the next pass reads them again.
    """
    due = read_jobs(_scheduled(jobs).filter(next_due_at__lte=now).order_by("next_due_at")[:most])
    if not due:
        return 0
    pauses = Pauses(due, due[0].next_due_at, now)
    cues = _cues_of(due)
    settlements, broken = [], Unreadable()
    for job in due:
        with broken.catching(job.job_id, job.version):
            settlements.append(settle(job, cues.get(job.job_id, ()), pauses.of(job), now))
    with sql.engine_lock():
        if Pauses(due, due[0].next_due_at, now).spans() == pauses.spans():
            _record(settlements, now)
            broken.set_aside()
            announce(Topic.RUNS)
    return len(due)


def next_due_at() -> datetime | None:
    coming = _scheduled(None).filter(next_due_at__isnull=False).order_by("next_due_at")
    return coming.values_list("next_due_at", flat=True).first()


def read_jobs(jobs: QuerySet[Job]) -> list[DueJob]:
    rows = jobs.values_list(
        *("id", "version", "next_due_at", "last_due_at", "project_id", "operation_id"),
        *("environment_id", "plan__agent_group_id", "plan__pinned_agent_id", "plan__on_primary"),
        Subquery(Deployment.of_job().values("revision")),
        *("plan_id", "plan__schedule_id", "plan__request", "plan__timing_json", "plan__moves"),
        Subquery(Deployment.of_job().values("revision__starting_deadline")),
    )
    return [DueJob._make(row) for row in rows]


def _scheduled(jobs: QuerySet[Job] | None) -> QuerySet[Job]:
    return (Job.with_deleted.all() if jobs is None else jobs).filter(problem="")


def _cues_of(jobs: list[DueJob]) -> dict[int, list[Cue]]:
    cues = defaultdict(list)
    for cue in Cue.objects.filter(job__in=sql.each([job.job_id for job in jobs])):
        cues[cue.job_id].append(cue)
    return cues


def _record(settlements: list[Settlement], now: datetime) -> None:
    advanced = sql.update(Job, [each.advanced_job() for each in settlements], where=UNCHANGED)
    won = {row[0] for row in advanced}
    settlements = [each for each in settlements if each.job.job_id in won]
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
