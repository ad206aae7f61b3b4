"""When the scheduler next has something to do."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from scheduling.engine.compiled import any_of, least
from scheduling.engine.cues import spent_copies
from scheduling.engine.due_jobs import next_due_at
from scheduling.engine.lanes import IN_LINE
from scheduling.engine.lines import IN_QUEUE
from scheduling.engine.openings import next_window_edge
from scheduling.models import Pause, Run


class Outlook(NamedTuple):
    seconds_to_next: float
    # Whether the end of some run would give it work.
    follows_runs: bool


def _in_line() -> QuerySet[Run]:
    return Run.objects.unadmitted().filter(reason_code__in=(IN_LINE, IN_QUEUE))


_NEXT_TIMES = (
    least("ends_at", lambda since: Pause.objects.filter(ends_at__gt=since)),
    least("start_by", lambda since: _in_line().filter(start_by__gt=since)),
    least("retry_at", lambda _: Run.objects.filter(retry_at__isnull=False)),
)
_FOLLOWERS = any_of(lambda _: _in_line()), any_of(lambda _: spent_copies())


def outlook(since: datetime, now: datetime) -> Outlook:
    """`since` is when the turn began: a pause or deadline that ended later is still to do."""
    coming = next_due_at(), next_window_edge(since), *(each.value(since) for each in _NEXT_TIMES)
    seconds = min(((at - now).total_seconds() for at in coming if at), default=float("inf"))
    return Outlook(seconds, any(each() for each in _FOLLOWERS))


def lag(now: datetime) -> timedelta:
    """How long the oldest due time has waited to be planned."""
    return max(now - (next_due_at() or now), timedelta())
