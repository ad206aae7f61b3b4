"""The rule for times that nobody was there to start, and the record that covers them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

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


class Policy(NamedTuple):
    """How many of a job's latest overdue times still run, and up to what age."""

    most: int
    patience: timedelta


POLICIES = {
    "none": Policy(1, LATE),
    "latest": Policy(1, TOO_OLD),
    "all": Policy(100, timedelta.max),
}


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
    seen = list(islice(_forwards(timing, first, last, pauses), _MOST_COUNTED + 1))
    if len(seen) > _MOST_COUNTED:
        return Span(seen[0], next(backwards(timing, first, last, pauses)), None)
    return Span(seen[0], seen[-1], len(seen)) if seen else None


def backwards(
    timing: Timing, first: datetime, last: datetime, pauses: Sequence[Pause]
) -> Iterator[datetime]:
    """The times that no pause covered, from `last` back to `first`."""
    while at := timing.latest_until(first - TICK, last):
        covering = [pause.starts_at for pause in pauses if pause.covers(at)]
        if not covering:
            yield at
        last = min(covering, default=at) - TICK


def _forwards(
    timing: Timing, first: datetime, last: datetime, pauses: Sequence[Pause]
) -> Iterator[datetime]:
    times = timing.times(first - TICK)
    while (at := next(times, None)) and at <= last:
        if pause := next((pause for pause in pauses if pause.covers(at)), None):
            times = timing.times((pause.ends_at or last + TICK) - TICK)
        else:
            yield at
