"""The rule for missed times, applied to runs whose agent group has nobody alive."""

from collections import defaultdict
from datetime import datetime

from django.db.models import OuterRef, Subquery

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.admit import withdraw
from scheduling.engine.missed import LATE, NO_AGENT, TOO_OLD, Span
from scheduling.engine.presence import staffed_groups
from scheduling.models import AgentGroup, Job, Origin, Run, RunState
from scheduling.models.runs import FROM_SCHEDULE


def thin_stranded(now: datetime) -> None:
    """Leaves each job its latest run, so that an agent does not return to a pile of them."""
    empty = list(AgentGroup.objects.exclude(pk__in=staffed_groups(now)))
    stranded = Run.objects.filter(state=RunState.WAITING, agent_group__in=empty)
    if not stranded.exists():
        return
    with sql.engine_lock():
        changed = withdraw(stranded, NO_AGENT, "Waiting: no agent is alive.")
        late = stranded.filter(origin=Origin.SCHEDULED, due_at__lte=now - LATE, started_at=None)
        changed += late.update(origin=Origin.CATCH_UP)
        by_job: dict[int, list[Run]] = defaultdict(list)
        scheduled = stranded.filter(origin__in=FROM_SCHEDULE, copy=0, started_at=None).order_by(
            "due_at"
        )
        for run in scheduled.only("job_id", "due_at", "timezone", "missed_count"):
            assert run.job_id is not None
            by_job[run.job_id].append(run)
        missed = {
            job_id: runs if now - runs[-1].due_at >= TOO_OLD else runs[:-1]
            for job_id, runs in by_job.items()
        }
        if _record({job_id: runs for job_id, runs in missed.items() if runs}, now) or changed:
            announce(Topic.RUNS)


def _record(missed: dict[int, list[Run]], now: datetime) -> bool:
    """One record covers a job's whole outage: it grows, and the runs it takes in are removed."""
    growing = _growing_records(missed)
    records, absorbed = [], []
    for job_id, runs in missed.items():
        record = growing.get(job_id) or runs.pop(0)
        last = runs[-1].due_at if runs else record.due_at
        count = len(runs) + (record.missed_count or 1)
        span = Span(record.due_at, last, count)
        records.append({"id": record.pk, **span.record(NO_AGENT, record.timezone, now)})
        absorbed += [run.pk for run in runs]
    sql.update(Run, records)
    Run.objects.filter(pk__in=sql.each(absorbed)).delete()
    return bool(records)


def _growing_records(missed: dict[int, list[Run]]) -> dict[int, Run]:
    ended = Run.objects.filter(job=OuterRef("pk"), origin__in=FROM_SCHEDULE)
    latest = ended.exclude(state=RunState.WAITING).order_by("-pk").values("pk")[:1]
    ids = Job.with_deleted.filter(pk__in=sql.each(missed)).values(run=Subquery(latest))
    records = Run.objects.filter(pk__in=ids, state=RunState.MISSED, reason_code=NO_AGENT)
    return {record.job_id: record for record in records if record.job_id}
