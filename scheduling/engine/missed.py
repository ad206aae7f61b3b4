"""The rule for times that nobody was there to start, and the record that covers them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from scheduling.models import Pause, RunState
from scheduling.recurrence import Timing, zone

LATE = timedelta(seconds=60)
TOO_OLD = timedelta(hours=24)
TICK = timedelta(microseconds=1)
# Counting every second of a long outage would hold up the jobs that are due now.
_MOST_COUNTED = 100

NO_SCHEDULER = "no_scheduler"
NO_AGENT = "no_agent"
_CAUSES = {NO_SCHEDULER: "no scheduler was at work", NO_AGENT: "no agent was alive"}


@dataclass(frozen=True)
class Span:
    first: datetime
    last: datetime
    count: int | None

    def record(self, cause: str, timezone: str, now: datetime) -> dict[str, Any]:
        first, last = (
            f"{instant.astimezone(zone(timezone)):%Y-%m-%d %H:%M:%S}"
            for instant in (self.first, self.last)
        )
        count = self.count or f"more than {_MOST_COUNTED}"
        when = f"at {first}" if count == 1 else f"for {count} due times, from {first} to {last}"
        return {
            "state": RunState.MISSED,
            "reason_code": cause,
            "reason": f"Missed: {_CAUSES[cause]} {when} ({timezone}).",
            "due_at": self.first,
            "missed_until": self.last,
            "missed_count": self.count,
            "finished_at": now,
        }


def span_of(
    timing: Timing, first: datetime, last: datetime, pauses: Sequence[Pause]
) -> Span | None:
    """The times from `first` to `last` that no pause covered."""
    seen: list[datetime] = []
    counted = True
    for start, end in _unpaused(first, last, pauses):
        for count, instant in enumerate(islice(timing.times(start - TICK), _MOST_COUNTED + 1)):
            if instant > end:
                break
            if count == _MOST_COUNTED:
                counted, instant = False, timing.latest_until(instant, end) or instant
            seen.append(instant)
    return Span(seen[0], seen[-1], len(seen) if counted else None) if seen else None


def _unpaused(
    start: datetime, end: datetime, pauses: Sequence[Pause]
) -> Iterator[tuple[datetime, datetime]]:
    for pause in sorted(pauses, key=lambda pause: pause.starts_at):
        if start < pause.starts_at:
            yield start, min(end, pause.starts_at - TICK)
        if pause.ends_at is None:
            return
        start = max(start, pause.ends_at)
    yield start, end
