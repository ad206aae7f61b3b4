"""Deletes old messages and resolved tasks, a batch at a time."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import CharField, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, Concat

from scheduling.engine import sql
from scheduling.models import Job, Message, Outlet, Task, Trouble

# Delivered or not: an alert is no news after this long.
KEEP_MESSAGES = timedelta(days=7)
KEEP_TASKS = timedelta(days=90)
BATCH = 500


def tidy(now: datetime) -> bool:
    """Returns whether there may be more to delete."""
    key = Concat(Value("job "), Cast("pk", CharField()))
    deleted_jobs = Job.with_deleted.filter(deleted_at__isnull=False).values(key=key)
    expired: tuple[QuerySet[Any], ...] = (
        Message.objects.filter(created_at__lt=now - KEEP_MESSAGES),
        Task.objects.filter(resolved_at__lt=now - KEEP_TASKS),
        Trouble.objects.filter(subject__in=deleted_jobs).exclude(kind=Trouble.Kind.SET_ASIDE),
        Outlet.objects.exclude(Exists(Message.objects.filter(address=OuterRef("address")))),
    )
    more = False
    for rows in expired:
        if ids := list(rows.values_list("pk", flat=True)[:BATCH]):
            with sql.engine_lock():
                rows.filter(pk__in=ids).delete()
        more |= len(ids) == BATCH
    return more
