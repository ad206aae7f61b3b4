"""Where a run goes: as its job asks, else as its operation does, else as its environment has it."""

from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Subquery

from scheduling.models import Agent, AgentGroup, Deployment
from scheduling.shapes import stored
from scheduling.specs import RunRequest
from scheduling.specs.placement import Placement

# No agent has this id, so work for a name that has gone waits and never runs somewhere else.
_NOBODY = 0


class Place(NamedTuple):
    """Named as the columns of plans and runs are."""

    agent_group_id: int
    pinned_agent_id: int | None = None
    on_primary: bool = False

    @classmethod
    def of(cls, row: Any) -> "Place":
        return cls._make(getattr(row, column) for column in cls._fields)


def deployed_placement() -> Subquery:
    """For a query of jobs."""
    return Subquery(Deployment.of_job().values("revision__placement"))


class Places:
    """At most two queries, for any number of jobs."""

    @cached_property
    def groups(self) -> dict[int, AgentGroup]:
        return AgentGroup.objects.in_bulk()

    @cached_property
    def agents(self) -> dict[int, Agent]:
        return Agent.objects.in_bulk()

    def choose(self, request: str, placement: str | None, otherwise: Place) -> Place:
        """From a `RunRequest` and a revision's `placement`, both as JSON."""
        place = otherwise
        if placement:
            place = self.follow(stored(Placement, placement), place)
        try:
            return self.follow(stored(RunRequest, request), place)
        except ValueError:  # such a job is set aside, or its run fails with the cause
            return place

    def follow(self, wish: Placement, otherwise: Place) -> Place:
        nowhere = Place(otherwise.agent_group_id, _NOBODY)
        if wish.agent:
            agent = self._agents_by_name.get(wish.agent)
            return Place(agent.group_id, agent.pk) if agent else nowhere
        on_primary = wish.only_on_primary or otherwise.on_primary
        if wish.agent_group:
            group = self._groups_by_name.get(wish.agent_group)
            return Place(group.pk, None, on_primary) if group else nowhere
        return Place(otherwise.agent_group_id, None, True) if wish.only_on_primary else otherwise

    def zone(self, place: Place) -> str:
        group = self.groups[place.agent_group_id]
        if group.agents_timezone and place.pinned_agent_id:
            return self.agents[place.pinned_agent_id].timezone or group.timezone
        return group.timezone

    @cached_property
    def _groups_by_name(self) -> dict[str, AgentGroup]:
        return {group.name: group for group in self.groups.values()}

    @cached_property
    def _agents_by_name(self) -> dict[str, Agent]:
        return {agent.name: agent for agent in self.agents.values()}
