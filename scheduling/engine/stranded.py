"""The rule for missed times, applied to runs whose agent, or whole group, is away."""

from collections import defaultdict
from datetime import datetime
from itertools import groupby

from django.db.models import OuterRef, Q, Subquery

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.admit import withdraw
from scheduling.engine.compiled import any_of
from scheduling.engine.due import JUST_DUE
from scheduling.engine.missed import LATE, NO_AGENT, POLICIES, Span
from scheduling.engine.muster import muster
from scheduling.models import Job, Origin, Run, RunState
from scheduling.models.runs import FROM_SCHEDULE

_NO_TAKER = "Waiting: no agent of its group is online and can run jobs."

_any_waiting = any_of(lambda _: Run.objects.filter(state=RunState.WAITING))


def thin_stranded(now: datetime) -> None:
    """Leaves each job what its policy allows, so that an agent does not return to a pile."""
    absent = muster(now)
    if not (any(absent) and _any_waiting()):
        return
    # A run that waits for another, or within its starting deadline, does not wait for an agent.
    needs_only_an_agent = Q(reason_code__in=(JUST_DUE["reason_code"], NO_AGENT)) | (
        Q(admitted=True) & ~Q(start_by__gt=now)
    )
    stranded = Run.objects.filter(
        needs_only_an_agent, absent.runs(), state=RunState.WAITING, started_at=None
    )
    if not stranded.exists():
        return
    with sql.engine_lock():
        changed = withdraw(stranded.filter(pinned_agent=None), NO_AGENT, _NO_TAKER)
        changed += withdraw(stranded, NO_AGENT, "Waiting: the one agent that may run it is away.")
        by_job: dict[int, list[Run]] = defaultdict(list)
        scheduled = stranded.filter(origin__in=FROM_SCHEDULE, copy=0).exclude(origin=Origin.HELD)
        columns = ("job_id", "due_at", "timezone", "missed_until", "missed_count", "request")
        for run in scheduled.only(*columns).order_by("due_at"):
            assert run.job_id is not None
            by_job[run.job_id].append(run)
        missed = {job_id: _given_up(runs, now) for job_id, runs in by_job.items()}
        # Those that stay must not be skipped for overlapping each other.
        several = [pk for pk, runs in by_job.items() if len(runs) - len(missed[pk]) > 1]
        late = Q(due_at__lte=now - LATE) | Q(job__in=sql.each(several))
        changed += stranded.filter(late, origin=Origin.SCHEDULED).update(origin=Origin.CATCH_UP)
        if _record({job_id: runs for job_id, runs in missed.items() if runs}, now) or changed:
            announce(Topic.RUNS)


def _given_up(runs: list[Run], now: datetime) -> list[Run]:
    try:
        most, patience = POLICIES[runs[-1].asked.missed]
    except ValueError:  # it fails, with the cause, once an agent takes it
        return []
    return runs[:] if now - runs[-1].due_at >= patience else runs[:-most]


def _record(missed: dict[int, list[Run]], now: datetime) -> bool:
    """One record covers a job's whole outage: it grows, and the runs it takes in are removed."""
    if not missed:
        return False
    growing = _growing_records(missed)
    foldable = {run.pk: run for runs in (growing, *missed.values()) for run in runs}
    since = min(run.missed_until or run.due_at for run in foldable.values())
    later = Run.objects.filter(job__in=sql.each(missed), origin__in=FROM_SCHEDULE, due_at__gt=since)
    rows = {*later.values_list("job", "due_at", "pk")}
    rows |= {(run.job_id or 0, run.due_at, run.pk) for run in foldable.values()}
    records, absorbed = [], []
    # A time in between that has a record of its own ends one span, and the next begins another.
    for (_, folds), stretch in groupby(sorted(rows), lambda row: (row[0], row[2] in foldable)):
        if not folds:
            continue
        record, *rest = runs = [foldable[pk] for _, _, pk in stretch]
        last = runs[-1].missed_until or runs[-1].due_at
        span = Span(record.due_at, last, sum(run.missed_count or 1 for run in runs))
        if rest or not record.missed_until:
            records.append({"id": record.pk, **span.record(NO_AGENT, record.timezone, now)})
        absorbed += [run.pk for run in rest]
    sql.update(Run, records)
    Run.objects.filter(pk__in=sql.each(absorbed)).delete()
    return bool(records)


def _growing_records(missed: dict[int, list[Run]]) -> list[Run]:
    ended = Run.objects.filter(job=OuterRef("pk"), origin__in=FROM_SCHEDULE)
    latest = ended.exclude(state=RunState.WAITING).order_by("-pk").values("pk")[:1]
    ids = Job.with_deleted.filter(pk__in=sql.each(missed)).values(run=Subquery(latest))
    records = Run.objects.filter(pk__in=ids, state=RunState.MISSED, reason_code=NO_AGENT)
    return list(records)
