"""Jobs whose time has come, as the plan pass reads them."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from django.db.models import F, FilteredRelation, Q, QuerySet
from django.db.models.functions import Coalesce

from scheduling.engine.compiled import Compiled, least
from scheduling.engine.missed import POLICIES, Policy
from scheduling.engine.queues import queue_name
from scheduling.models import Job
from scheduling.shapes import stored
from scheduling.specs import RunRequest

# How many are read at once. A burst begins small, so that agents have work meanwhile.
BATCHES = (125, 250, 500, 1_000)

_soonest = least(
    "next_due_at", lambda _: Job.with_deleted.filter(problem="", next_due_at__isnull=False)
)


class DueJob(NamedTuple):
    job_id: int
    version: int
    next_due_at: datetime
    last_due_at: datetime | None
    project_id: int
    operation_id: int
    environment_id: int
    agent_group_id: int
    pinned_agent_id: int | None
    on_primary: bool
    revision_id: int
    plan_id: int
    schedule_id: int
    request: str
    timing_json: str
    moves: str
    operation_deadline: timedelta | None
    queue: str | None
    priority: int

    @property
    def policy(self) -> Policy:
        return POLICIES[stored(RunRequest, self.request).missed]

    def start_by(self, due: datetime) -> datetime | None:
        deadline = stored(RunRequest, self.request).starting_deadline or self.operation_deadline
        return due + deadline if deadline else None


def next_due_at() -> datetime | None:
    soonest: datetime | None = _soonest.value()
    return soonest


def read_jobs(jobs: QuerySet[Job]) -> list[DueJob]:
    return [DueJob._make(row) for row in _columns(jobs)]


def read_due(now: datetime, jobs: QuerySet[Job] | None, most: int) -> list[DueJob]:
    rows = _any_due[most](now) if jobs is None else _due(jobs, now, most)
    return [DueJob._make(row) for row in rows]


def _due(jobs: QuerySet[Job], now: datetime, most: int) -> QuerySet[Job, Any]:
    """Chosen before the joins, which PostgreSQL would otherwise make for all that are due."""
    batch = jobs.filter(problem="", next_due_at__lte=now).order_by("next_due_at")[:most]
    return _columns(
        Job.with_deleted.filter(pk__in=batch.values("pk")).order_by("next_due_at", "pk")
    )


_any_due = {n: Compiled(partial(_due, Job.with_deleted.all(), most=n)) for n in BATCHES}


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
