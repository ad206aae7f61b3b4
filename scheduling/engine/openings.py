"""What happens as pauses begin: runs that no agent has claimed yet go back to waiting."""

from collections.abc import Collection
from datetime import datetime, timedelta

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.admit import withdraw
from scheduling.engine.compiled import any_of
from scheduling.engine.pauses import spans_between
from scheduling.engine.reach import Target, runs_in
from scheduling.models import Pause
from scheduling.models.runs import AUTOMATIC, Origin

# Further than the scheduler ever sleeps.
_FORESIGHT = timedelta(minutes=1)

_any_window = any_of(Pause.objects.windows)


def hold_admitted(targets: Collection[Target]) -> None:
    """The admit pass then names the pause in each run's reason."""
    holdable = runs_in(targets).filter(origin__in=(*AUTOMATIC, Origin.BACKFILL))
    ready = holdable.filter(ready_at__isnull=False)
    if ready.exists():
        with sql.engine_lock():
            if withdraw(ready, "paused", "Waiting: it has been paused."):
                announce(Topic.RUNS)


def open_windows(now: datetime) -> None:
    if targets := {(span.scope, span.target_id) for span in _openings(now, now)}:
        hold_admitted(targets)


def next_window_edge(since: datetime) -> datetime | None:
    """When a window next opens or shuts, if that is soon."""
    spans = _openings(since, since + _FORESIGHT)
    edges = [edge for span in spans for edge in (span.starts_at, span.ends_at)]
    return min((edge for edge in edges if edge and edge > since), default=None)


def _openings(start: datetime, end: datetime) -> list[Pause]:
    windows = Pause.objects.windows(start) if _any_window(start) else ()
    return [span for window in windows for span in spans_between(window, start, end)]
