"""When an interval with no start of its own begins."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef

from scheduling.actions.change import Change
from scheduling.engine import sql
from scheduling.models import Job, Schedule
from scheduling.recurrence import Interval, Recurrence


def anchor_for(
    wish: Recurrence, earlier: Recurrence | None, anchor: datetime | None, now: datetime
) -> datetime | None:
    """An edit that leaves the intervals alone keeps their rhythm."""
    if not _floating(wish):
        return None
    return anchor if earlier and _floating(earlier) == _floating(wish) else _next_second(now)


def begin_unused(change: Change, schedule_ids: Collection[int]) -> None:
    """A schedule begins with its first job. Jobs that join later fire together with that one."""
    unused = Schedule.objects.filter(pk__in=sql.each(schedule_ids), anchor__isnull=False)
    unused = unused.exclude(Exists(Job.objects.filter(schedule=OuterRef("pk"))))
    unused.update(anchor=_next_second(change.now))


def _floating(recurrence: Recurrence) -> list[tuple[object, ...]]:
    intervals = (each for each in recurrence.triggers if isinstance(each, Interval))
    return [(each.every, each.begin) for each in intervals if each.start is None]


def _next_second(now: datetime) -> datetime:
    return now.replace(microsecond=0) + timedelta(seconds=1)
