"""When the scheduler next has something to do."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Min

from scheduling.engine.cues import spent_copies
from scheduling.engine.lanes import IN_LINE
from scheduling.engine.lines import IN_QUEUE
from scheduling.engine.openings import next_window_edge
from scheduling.engine.plan import next_due_at
from scheduling.models import Pause, Run


class Outlook(NamedTuple):
    seconds_to_next: float
    # Whether the end of some run would give it work.
    follows_runs: bool


def outlook(since: datetime, now: datetime) -> Outlook:
    """`since` is when the turn began: a pause or deadline that ended later is still to do."""
    in_line = Run.objects.unadmitted().filter(reason_code__in=(IN_LINE, IN_QUEUE))
    coming = (
        next_due_at(),
        next_window_edge(since),
        Pause.objects.filter(ends_at__gt=since).aggregate(at=Min("ends_at"))["at"],
        in_line.filter(start_by__gt=since).aggregate(at=Min("start_by"))["at"],
        Run.objects.filter(retry_at__isnull=False).aggregate(at=Min("retry_at"))["at"],
    )
    seconds = min(((at - now).total_seconds() for at in coming if at), default=float("inf"))
    return Outlook(seconds, in_line.exists() or spent_copies().exists())


def lag(now: datetime) -> timedelta:
    """How long the oldest due time has waited to be planned."""
    return max(now - (next_due_at() or now), timedelta())
