"""Gives times to the triggers that wait on an event: `after_end` and `startup`."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.compiled import any_of
from scheduling.engine.missed import TICK
from scheduling.engine.pauses import Pauses
from scheduling.engine.unreadable import Unreadable
from scheduling.models import Cue, Job, Run
from scheduling.models.runs import FROM_SCHEDULE
from scheduling.recurrence import AfterEnd, Sql, Startup, Timing


def wanted(timing: Timing) -> Iterable[tuple[str, int]]:
    """The kind and copy of each cue that a timing needs."""
    for trigger in timing.triggers:
        if isinstance(trigger, AfterEnd):
            yield from ((Cue.Kind.AFTER_END, copy + 1) for copy in range(trigger.copies))
        elif isinstance(trigger, Startup):
            yield trigger.on, 0
        elif isinstance(trigger, Sql):
            yield Cue.Kind.SQL, 0


def with_jobs(cues: QuerySet[Cue]) -> QuerySet[Cue]:
    return cues.filter(job__problem="").select_related("job__plan")


def arm(times: Sequence[tuple[Cue, datetime | None]]) -> None:
    """Sets cues' times and brings their jobs' next times forward. Call it under the lock."""
    jobs: dict[int, Job] = {}
    for cue, at in times:
        job = jobs.setdefault(cue.job_id, cue.job)
        if at is not None:
            at = max(at, job.last_due_at + TICK) if job.last_due_at else at
            job.next_due_at = min(at, job.next_due_at or at)
        cue.due_at = at
        job.version += 1
    sql.save([cue for cue, _ in times])
    sql.save(list(jobs.values()), ["next_due_at", "version"])
    if times:
        announce(Topic.PLANNING, Topic.RUNS)


def fire(cues: QuerySet[Cue], now: datetime, booted_agent_id: int | None = None) -> None:
    """Makes `startup` cues due now. Machines that boot together are each owed a run."""
    with sql.engine_lock():
        times, broken = [], Unreadable()
        for cue in with_jobs(cues if booted_agent_id else cues.filter(due_at=None)):
            if booted_agent_id and str(booted_agent_id) not in cue.booted.split():
                cue.booted += f" {booted_agent_id}"
            with broken.catching(cue.job_id, cue.job.version):
                times += [(cue, now)] if cue.job.timing.allows(now) else []
        arm(times)
        broken.set_aside()


def spent_copies() -> QuerySet[Cue]:
    """The `after_end` copies that have fired and have no next time yet."""
    return Cue.objects.filter(kind=Cue.Kind.AFTER_END, due_at=None, fired_at__isnull=False)


def _own_run() -> QuerySet[Run]:
    return Run.objects.filter(
        job=OuterRef("job"), due_at=OuterRef("fired_at"), copy=OuterRef("copy")
    ).filter(origin__in=FROM_SCHEDULE)


def _ended_copies() -> QuerySet[Cue]:
    return spent_copies().exclude(Exists(_own_run().filter(finished_at=None)))


_any_ended = any_of(lambda _: _ended_copies())


def rearm(now: datetime) -> None:
    """Gives its next time to each `after_end` copy whose run, or pause, has ended."""
    if not _any_ended():
        return
    with sql.engine_lock():
        ended_at = Subquery(_own_run().values("finished_at"))
        cues = list(with_jobs(_ended_copies()).annotate(ended_at=ended_at))
        earliest = min((cue.fired_at or now for cue in cues), default=now)
        pauses = Pauses([cue.job.in_force for cue in cues], earliest, now)
        times, broken = [], Unreadable()
        for cue in cues:
            held_by = [] if cue.ended_at else pauses.of(cue.job.in_force)
            if not any(pause.covers(now) for pause in held_by):
                ends = [cue.ended_at or cue.fired_at, *(pause.ends_at for pause in held_by)]
                with broken.catching(cue.job_id, cue.job.version):
                    times.append((cue, _after_end(cue, max(filter(None, ends)))))
        arm(times)
        broken.set_aside()


def _after_end(cue: Cue, end: datetime) -> datetime | None:
    plan = cue.job.plan
    assert plan is not None
    delay = next(t.delay for t in plan.timing.triggers if isinstance(t, AfterEnd))
    at = plan.timing.next_allowed(max(end + delay, plan.since))
    if at is None:  # the schedule is over
        cue.fired_at = None
    return at
