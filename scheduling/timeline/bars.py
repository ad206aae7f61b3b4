"""The bars of one row. Times are seconds since 1970."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

# What starts within one column is read as one bar.
COLUMNS = 360


class Axis(NamedTuple):
    start: float
    end: float

    @property
    def column(self) -> float:
        return (self.end - self.start) / COLUMNS


@dataclass(slots=True)
class Bar:
    # A run's state, `planned`, or `paused` for a planned time that a pause covers.
    kind: str
    start: float
    end: float
    count: int = 1
    # The latest of its runs.
    run_id: int | None = None


def merged(bars: Iterable[Bar], axis: Axis) -> list[Bar]:
    """Joins those of a kind that are too close to tell apart."""
    joined: list[Bar] = []
    for bar in sorted(bars, key=lambda bar: (bar.kind, bar.start)):
        last = joined[-1] if joined else None
        if last and last.kind == bar.kind and bar.start - last.end < axis.column:
            last.end, last.count = max(last.end, bar.end), last.count + bar.count
            last.run_id = bar.run_id
        else:
            joined.append(bar)
    return joined
