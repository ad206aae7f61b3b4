"""The prune pass: deletes history past its retention, a small batch at a time."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from scheduling.engine import sql
from scheduling.models import Attempt, LogChunk, Operation, Run, RunState
from scheduling.specs.project import KEEP_LOGS, KEEP_RUNS

BATCH = 900


def prune(now: datetime) -> bool:
    """Returns whether there may be more to delete."""
    more = False
    for cutoff, runs in _expired("keep_runs", KEEP_RUNS, now):
        ids = list(runs.filter(due_at__lt=cutoff).values_list("pk", flat=True)[:BATCH])
        if ids:
            with transaction.atomic():
                LogChunk.objects.filter(attempt__run__in=ids).delete()
                Attempt.objects.filter(run__in=ids).delete()
                Run.objects.filter(pk__in=ids).delete()
        more |= len(ids) == BATCH
    for cutoff, runs in _expired("keep_logs", KEEP_LOGS, now):
        # With EXISTS, PostgreSQL may first find all such runs.
        run = Subquery(runs.filter(attempts=OuterRef("attempt")).values("pk")[:1])
        chunks = LogChunk.objects.alias(run=run).filter(run__isnull=False)
        ids = list(chunks.filter(at__lt=cutoff).values_list("attempt", flat=True)[:BATCH])
        if ids:
            with transaction.atomic():
                Attempt.objects.filter(pk__in=sql.each(set(ids))).update(log_pruned=True)
                LogChunk.objects.filter(attempt__in=sql.each(set(ids))).delete()
        more |= len(ids) == BATCH
    return more


def _expired(
    setting: str, default: timedelta, now: datetime
) -> Iterator[tuple[datetime, QuerySet[Run]]]:
    """For each retention in use, its cut-off and the runs past it."""
    later = Run.objects.filter(
        operation=OuterRef("operation"), environment=OuterRef("environment"), pk__gt=OuterRef("pk")
    )
    # An operation always keeps its latest run and its latest success.
    superseded = Exists(later) & (
        ~Q(state=RunState.SUCCEEDED) | Exists(later.filter(state=RunState.SUCCEEDED))
    )
    operations = Operation.with_deleted.annotate(
        keep=Coalesce(setting, f"project__{setting}", Value(default))
    )
    for keep in operations.values_list("keep", flat=True).distinct():
        kept_so_long = operations.filter(keep=keep, pk=OuterRef("operation"))
        cutoff = now - keep
        # Without CASE, PostgreSQL makes a join that can compare every run with every later one.
        may_go = Case(When(Exists(kept_so_long) & superseded, then=True), default=False)
        yield cutoff, Run.objects.filter(may_go, finished_at__lt=cutoff)
