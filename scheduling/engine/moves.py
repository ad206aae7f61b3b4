"""The skips and moves that a new plan takes in."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from scheduling.engine import sql
from scheduling.models import Pause
from scheduling.recurrence.moved import Moves


def moves_of(job_ids: Collection[int], now: datetime) -> dict[int, str]:
    """As `Plan.moves`, for each job that has any."""
    pairs = defaultdict(list)
    for pause in Pause.objects.one_times(now).filter(target_id__in=sql.each(job_ids)):
        pairs[pause.target_id].append((pause.starts_at, pause.moved_to))
    return {pk: Moves(pairs=tuple(own)).to_json() for pk, own in pairs.items()}
