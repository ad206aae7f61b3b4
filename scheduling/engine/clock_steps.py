"""Notices that the database's clock was set forward, or that this machine has been asleep."""

import time
from datetime import datetime
from math import inf

from scheduling.models.agents import HEARTBEAT


class ClockSteps:
    def __init__(self) -> None:
        self._lead = inf

    def has_leapt(self, now: datetime) -> bool:
        """Since it was last asked."""
        earlier, self._lead = self._lead, now.timestamp() - time.monotonic()
        return self._lead - earlier > 3 * HEARTBEAT.total_seconds()
