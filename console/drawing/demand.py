"""An agent group's demand against its capacity, as shapes."""

from collections.abc import Iterable
from typing import NamedTuple

from console.drawing.time_axis import WIDTH, local
from scheduling.forecast.demand import COLUMNS, demand
from scheduling.forecast.play import Play
from scheduling.forecast.pools import Pool

_HEIGHT = 100
# A burst of thousands would flatten all the rest.
_MOST_TIMES_CAPACITY = 4


class DemandChart(NamedTuple):
    name: str
    slots: int
    peak: int
    peak_at: str
    # The share of the slots that is wanted on average, in per cent.
    load: int
    top: int
    capacity_y: str
    # Paths by their tones, from the back.
    layers: dict[str, str]


def chart_of(pool: Pool, play: Play) -> DemandChart:
    columns, slots = demand(pool, play.start, play.horizon), pool.slots
    at, peak = max(pool.steps, key=lambda step: step[1], default=(play.start, 0))
    top = max(slots + 1 + slots // 4, min(peak, _MOST_TIMES_CAPACITY * slots))

    def area(levels: Iterable[float], floor: float = 0) -> str:
        base, width = _HEIGHT * (1 - floor / top), WIDTH / COLUMNS
        heights = (_HEIGHT * (1 - max(floor, min(level, top)) / top) for level in levels)
        steps = (f"V{y:.1f}H{(n + 1) * width:.1f}" for n, y in enumerate(heights))
        return f"M0 {base:.1f}{''.join(steps)}V{base:.1f}z"

    mean = sum(column.mean for column in columns) / COLUMNS
    return DemandChart(
        name=pool.capacity.group.name,
        slots=slots,
        peak=peak,
        peak_at=f"{local(at):%a %H:%M}",
        load=round(100 * mean / slots) if slots else 0,
        top=top,
        capacity_y=f"{100 * (1 - slots / top):.1f}%",
        layers={
            "planned": area(min(column.peak, slots) for column in columns),
            "busy": area(min(column.mean, slots) for column in columns),
            "crowded": area((column.peak for column in columns), floor=slots),
            "bad": area((column.mean for column in columns), floor=slots),
        },
    )
