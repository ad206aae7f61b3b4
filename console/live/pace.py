"""Keeps many open pages from taking the processor that runs need."""

from collections.abc import Set
from typing import Any

from scheduling.changes import Topic

# About four times what a refresh costs, so that refreshes take a quarter of a core at most.
SECONDS_PER_REFRESH = 0.1
LONGEST_SECONDS = 5


class Pace:
    """Holds topics back for a time that grows with the refreshes that the last ones caused."""

    def __init__(self) -> None:
        self.held: set[Topic] = set()
        self._sent_at, self._refreshes = -float(LONGEST_SECONDS), 0

    def count(self, scope: Any = None, **_: Any) -> None:
        """For the signal that a request has started."""
        if scope and (b"hx-request", b"true") in scope["headers"]:
            self._refreshes += 1

    def release(self, topics: Set[Topic], now: float) -> set[Topic]:
        """Those to pass on now. A person waits to see an edit, so that is never held."""
        self.held |= topics
        rest = min(self._refreshes * SECONDS_PER_REFRESH, LONGEST_SECONDS)
        if not self.held or (now < self._sent_at + rest and Topic.DEFINITIONS not in self.held):
            return set()
        released, self.held = self.held, set()
        self._sent_at, self._refreshes = now, 0
        return released
