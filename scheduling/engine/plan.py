"""The plan pass: turns times that have come into runs, and moves their jobs on."""

from collections import defaultdict
from datetime import datetime

from django.db.models import QuerySet

from scheduling import clock
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.compiled import any_of, given_ids
from scheduling.engine.due import Settlement, settle, skipped
from scheduling.engine.due_jobs import BATCHES, DueJob, read_due
from scheduling.engine.pauses import Pauses
from scheduling.engine.unopposed import admit_unopposed
from scheduling.engine.unreadable import UNCHANGED, Unreadable
from scheduling.models import Cue, Job, Origin, Run

_has_cues = any_of(lambda _: Cue.objects.filter(job__in=given_ids()))


def plan(now: datetime, jobs: QuerySet[Job] | None = None, most: int = BATCHES[-1]) -> int:
    """Plans one batch of due jobs (of `jobs`, if given). Returns how many it found.

    The times are worked out before the lock is taken, and written only for jobs that nobody
    has touched meanwhile. The others are still due, and the next pass reads them again.
    """
    due = read_due(now, jobs, most)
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
