"""Counts how runs ended and how late they started, so that metrics never read the history."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from math import inf

from scheduling.engine import sql
from scheduling.engine.endings import Ending
from scheduling.models import Origin

ALL_PROJECTS = 0
# By the most seconds that it takes in, the tally of each band of lateness.
BANDS = {
    most: f"late up to {most}" for most in (0.05, 0.1, 0.25, 0.5, 1, 5, 15, 60, 300, 3600, inf)
}
LATENESS = "microseconds late"


def tally(endings: Sequence[Ending], now: datetime) -> None:
    counts = Counter((each.project_id, each.state) for each in endings)
    for each in endings:
        if each.origin == Origin.SCHEDULED and each.started_at:
            late = max(each.started_at - each.due_at, timedelta())
            band = next(name for most, name in BANDS.items() if late.total_seconds() <= most)
            counts[ALL_PROJECTS, band] += 1
            counts[ALL_PROJECTS, LATENESS] += late // timedelta(microseconds=1)
    sql.add_to_tallies(counts)
