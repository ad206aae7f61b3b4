"""An agent group's slots in a forecast."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush

from scheduling.forecast.work import Played, Work
from scheduling.forecast.workload import Capacity

# Which agent, if only one may take it, and whether it may have a reserved slot.
_Kind = tuple[int | None, bool]


class Pool:
    def __init__(self, capacity: Capacity) -> None:
        self.capacity, self.slots = capacity, capacity.slots
        self._routine_slots = max(1, self.slots - capacity.group.reserved_slots)
        self._ready: dict[_Kind, list[tuple[float, int, Played]]] = defaultdict(list)
        self._busy_agents: Counter[int | None] = Counter()
        self.busy = self._busy_routine = 0
        # Running, or wanting only a slot.
        self.demand = 0
        # Each instant at which demand may have changed, with what it was from then on.
        self.steps: list[tuple[float, int]] = []

    def can_serve(self, work: Work) -> bool:
        return self.slots > 0 if work.agent_id is None else work.agent_id in self.capacity.agents

    def slots_for(self, work: Work) -> int:
        return self.slots if work.priority > 0 else self._routine_slots

    def offer(self, run: Played, ready_at: float) -> None:
        self.demand += 1
        heappush(self._ready[run.work.agent_id, run.work.priority > 0], (ready_at, run.id, run))

    def claims(self) -> Iterator[Played]:
        """The runs that there is room for, in turn. The caller may `occupy` a slot for each."""
        while self.busy < self.slots and self.demand > self.busy:
            heads = [line for kind, line in self._ready.items() if line and self._has_room(*kind)]
            if not heads:
                return
            run = heappop(heads[0] if len(heads) == 1 else min(heads))[2]
            if not run.is_dropped:
                self.demand -= 1
                yield run

    def occupy(self, work: Work, count: int = 1) -> None:
        """A negative count gives the slot back."""
        self.demand += count
        self.busy += count
        if work.priority <= 0:
            self._busy_routine += count
        if work.agent_id is not None:
            self._busy_agents[work.agent_id] += count

    def _has_room(self, agent_id: int | None, is_urgent: bool) -> bool:
        if agent_id is not None and self._busy_agents[agent_id] >= self.capacity.agents[agent_id]:
            return False
        return is_urgent or self._busy_routine < self._routine_slots
