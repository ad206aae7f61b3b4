"""Places times across a chart, and labels them in the viewer's zone."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import NamedTuple

from django.utils import timezone

from scheduling.recurrence.units import moment_of

WIDTH = 1_000
_MOST_TICKS = 12
_STEPS = [
    *(timedelta(minutes=minutes) for minutes in (1, 2, 5, 10, 15, 30)),
    *(timedelta(hours=hours) for hours in (1, 2, 3, 6, 12)),
    *(timedelta(days=days) for days in (1, 3, 7)),
]


class Tick(NamedTuple):
    percent: str
    label: str
    # Whether a narrow screen keeps it.
    is_major: bool


class TimeAxis(NamedTuple):
    """From and to seconds since 1970."""

    start: float
    end: float

    def x(self, at: float) -> float:
        return WIDTH * min(1, max(0, (at - self.start) / (self.end - self.start)))

    def percent(self, at: float) -> str:
        return f"{self.x(at) * 100 / WIDTH:.2f}%"

    def ticks(self) -> list[Tick]:
        # A label at the very edge would be cut off.
        times = [at for at in self._round_times() if 25 <= self.x(at.timestamp()) <= WIDTH - 25]
        every = 1 + (len(times) - 1) // 4
        first = next((n for n, at in enumerate(times) if at.time() == time()), 1)
        return [
            Tick(self.percent(at.timestamp()), _label(at), (n - first) % every == 0)
            for n, at in enumerate(times)
        ]

    def _round_times(self) -> Iterator[datetime]:
        least = timedelta(seconds=self.end - self.start) / _MOST_TICKS
        step = next((step for step in _STEPS if step >= least), _STEPS[-1])
        if step == timedelta(hours=12):  # noon beside each day's name says nothing
            step *= 2
        at = local(self.start).replace(hour=0, minute=0, second=0)
        while at.timestamp() < self.end:
            yield at
            at += step


def local(at: float) -> datetime:
    return timezone.localtime(moment_of(int(at)))


def _label(at: datetime) -> str:
    return f"{at:%a} {at.day}" if at.time() == time() else f"{at:%H:%M}"
