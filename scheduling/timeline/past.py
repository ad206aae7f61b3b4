"""The runs of some jobs on an axis, counted by column in the database."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import FloatField, Func, Max, Min, OuterRef, Q, Subquery, Sum, Value
from django.db.models.functions import Coalesce

from scheduling.engine.records import scheduled_runs, unscheduled_runs
from scheduling.engine.usual import epoch
from scheduling.models import Job, Run, RunState
from scheduling.models.runs import FROM_SCHEDULE
from scheduling.recurrence.units import moment_of
from scheduling.timeline.bars import Axis, Bar

# Scheduled runs are found by due time, and one may run long after it.
_LOOK_BACK = timedelta(days=1)


def past_bars(job_ids: Collection[int], axis: Axis, now: datetime) -> dict[int, list[Bar]]:
    start, end = moment_of(int(axis.start)), moment_of(int(axis.end))
    early = start - _LOOK_BACK
    unended = Q(finished_at__gte=start) | Q(finished_at=None)
    before = scheduled_runs().filter(job=OuterRef("pk"), due_at__lt=early).order_by("-due_at")
    latest = Job.objects.filter(pk__in=job_ids).values_list(Subquery(before.values("pk")[:1]))
    last_before = [pk for (pk,) in latest if pk]
    running = Run.objects.filter(state=RunState.RUNNING, origin__in=FROM_SCHEDULE).values("pk")
    sources = (
        scheduled_runs().filter(unended, job__in=job_ids, due_at__range=(early, end)),
        unscheduled_runs().filter(unended, job__in=job_ids),
        Run.objects.filter(unended, pk__in=last_before),
        Run.objects.filter(pk__in=running, job__in=job_ids, due_at__lt=early).exclude(
            pk__in=last_before
        ),
    )
    begins = Coalesce("started_at", "due_at")
    column = Func(epoch(begins) / Value(axis.column), function="round", output_field=FloatField())
    bars: dict[int, list[Bar]] = defaultdict(list)
    for runs in sources:
        columns = runs.annotate(column=column).values("job", "state", "column").order_by()
        rows = columns.annotate(
            first=epoch(Min(begins)),
            last=epoch(Max(Coalesce("missed_until", begins))),
            ended=epoch(Max("finished_at", filter=Q(started_at__isnull=False))),
            count=Sum(Coalesce("missed_count", 1)),
            latest=Max("pk"),
        )
        for row in rows:
            is_live = row["state"] in (RunState.RUNNING, RunState.WAITING)
            last = now.timestamp() if is_live else max(row["last"], row["ended"] or 0)
            if row["first"] < axis.end and last >= axis.start:
                bar = Bar(row["state"], row["first"], last, row["count"], row["latest"])
                bars[row["job"]].append(bar)
    return bars
