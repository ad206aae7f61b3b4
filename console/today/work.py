"""Runs that are under way, late or stuck, and the jobs that come next."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from console.today.portion import Portion
from scheduling.actions import Actor
from scheduling.engine.alerts.watch import AFTER_THE_FACT
from scheduling.engine.usual import usual_durations
from scheduling.models import Job, Origin, Pause, Run, RunState, Scope, Trouble

LATE_AFTER = timedelta(minutes=5)
# Stuck is both so many times the usual duration, and this much longer.
STUCK_TIMES, STUCK_MARGIN = 3, timedelta(minutes=5)
# Of the longest-running.
_MOST_JUDGED = 500


class Progress(NamedTuple):
    run: Run
    usual: timedelta | None
    taken: timedelta

    @property
    def percent(self) -> int:
        return min(100, round(100 * self.taken / self.usual)) if self.usual else 100


def running(by: Actor, now: datetime, most: int) -> Portion:
    runs = _in_state(by, RunState.RUNNING).order_by("started_at", "pk")
    return Portion(_progress(list(_named(runs)[:most]), now), runs.count())


def waiting_count(by: Actor) -> int:
    return _in_state(by, RunState.WAITING).count()


def late(by: Actor, now: datetime, most: int) -> Portion:
    """What a pause holds is waiting because somebody wants it to."""
    runs = _untold(by, RunState.WAITING).filter(started_at=None)
    runs = runs.exclude(reason_code="paused").exclude(origin__in=(Origin.HELD, *AFTER_THE_FACT))
    # As an expression, or the database might walk all of history by its index of due times.
    runs = runs.alias(due=Coalesce("due_at", "start_by")).filter(due__lte=now - LATE_AFTER)
    return Portion(list(_named(runs.order_by("due", "pk"))[:most]), runs.count())


def stuck(by: Actor, now: datetime, most: int) -> Portion:
    runs = _untold(by, RunState.RUNNING).filter(started_at__lt=now - STUCK_MARGIN)
    oldest = list(runs.order_by("started_at").values_list("pk", "job", "started_at")[:_MOST_JUDGED])
    usual = usual_durations({job for _, job, _ in oldest if job})
    ids = [
        pk
        for pk, job, started_at in oldest
        if job in usual
        and started_at
        and now - started_at > max(STUCK_TIMES * usual[job], usual[job] + STUCK_MARGIN)
    ]
    shown = _named(Run.objects.filter(pk__in=ids[:most]).order_by("started_at", "pk"))
    return Portion(_progress(list(shown), now), len(ids))


def coming(by: Actor, now: datetime, most: int) -> list[Job]:
    """Soonest first, without those whose next time a toggle covers."""
    links = {
        Scope.JOB: "pk",
        Scope.OPERATION: "operation",
        Scope.SCHEDULE: "plan__schedule",
        Scope.PROJECT: "project",
        Scope.ENVIRONMENT: "environment",
    }
    jobs = by.visible(Job.objects.filter(next_due_at__isnull=False, problem=""))
    off = Pause.objects.active(now).filter(Q(ends_at=None) | Q(ends_at__gt=OuterRef("next_due_at")))
    for scope, link in links.items():
        jobs = jobs.filter(~Exists(off.filter(scope=scope, target_id=OuterRef(link))))
    first = jobs.order_by("next_due_at", "pk").values("pk")[:most]
    shown = Job.objects.select_related("project", "operation", "plan__schedule")
    return list(shown.filter(pk__in=first).order_by("next_due_at", "pk"))


def _in_state(by: Actor, state: RunState) -> QuerySet[Run]:
    # The sum keeps the database on the index of states, and off the projects' long histories.
    runs = Run.objects.filter(state=state).alias(owner=F("project_id") + 0)
    return by.visible(runs, "owner")


def _untold(by: Actor, state: RunState) -> QuerySet[Run]:
    """Those that no alert's trouble speaks of already."""
    told = Trouble.objects.filter(run_id__isnull=False).exclude(kind=Trouble.Kind.FAILING)
    return _in_state(by, state).filter(parent=None).exclude(pk__in=told.values("run_id"))


def _named(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.prefetch_related("project", "operation", "job")


def _progress(runs: list[Run], now: datetime) -> list[Progress]:
    usual = usual_durations({run.job_id for run in runs if run.job_id})
    return [Progress(r, usual.get(r.job_id or 0), now - (r.started_at or now)) for r in runs]
