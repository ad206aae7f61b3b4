"""A group's demand over a forecast, in columns for a chart."""

from itertools import pairwise
from typing import NamedTuple

from scheduling.forecast.pools import Pool

# An hour each, in a whole week.
COLUMNS = 168


class Column(NamedTuple):
    peak: int
    mean: float


def demand(pool: Pool, start: float, end: float, columns: int = COLUMNS) -> list[Column]:
    width = (end - start) / columns
    peaks, areas = [0] * columns, [0.0] * columns
    for (since, level), (until, _) in pairwise([*pool.steps, (end, 0)]):
        index = int((since - start) / width)
        while level and index < columns:
            edge = min(until, start + (index + 1) * width)
            peaks[index] = max(peaks[index], level)
            areas[index] += level * (edge - since)
            if edge >= until:
                break
            since, index = edge, index + 1
    return [Column(peak, area / width) for peak, area in zip(peaks, areas, strict=True)]
