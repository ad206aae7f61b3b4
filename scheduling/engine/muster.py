"""Who is there to take work in each group, and who of them acts as its primary."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.compiled import Compiled
from scheduling.models import Agent, AgentGroup


class Absent(NamedTuple):
    groups: list[int]
    agents: list[int]

    def runs(self) -> Q:
        return Q(agent_group__in=self.groups) | Q(pinned_agent__in=sql.each(self.agents))


def attended(now: datetime) -> Q:
    """The runs that some agent is there to take."""
    working = Agent.objects.working(now)
    shared = Q(pinned_agent=None, agent_group__in=working.values("group"))
    return shared | Q(pinned_agent__in=working)


def first_in_line(primary_id: int | None, present: Collection[int]) -> int | None:
    """The primary, and after it the others in the order in which they were added."""
    return primary_id if primary_id in present else min(present, default=None)


@Compiled
def _roll(now: datetime) -> QuerySet[AgentGroup, Any]:
    is_working = Exists(Agent.objects.working(now).filter(pk=OuterRef("agents")))
    return AgentGroup.objects.values_list("pk", "primary", "acting_primary", "agents", is_working)


def muster(now: datetime) -> Absent:
    """One query, unless a group's acting primary has to change."""
    present: dict[tuple[int, int | None, int | None], list[int]] = defaultdict(list)
    away: list[int] = []
    for group, primary, acting, agent, working in _roll(now):
        here = present[group, primary, acting]
        if agent:
            (here if working else away).append(agent)
    handovers = [
        {"id": group, "acting_primary_id": first}
        for (group, primary, acting), here in present.items()
        if (first := first_in_line(primary, here)) != acting
    ]
    if sql.update(AgentGroup, handovers):
        announce(Topic.WORK, Topic.HEALTH)
    return Absent([group for (group, _, _), here in present.items() if not here], away)
