"""The groups and agents that a project may choose."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from console.forms.field import Choices
from scheduling.models import Agent, AgentGroup, Project


def groups_of(projects: Iterable[Project]) -> QuerySet[AgentGroup]:
    granted = AgentGroup.objects.filter(projects__in=projects)
    return AgentGroup.objects.filter(Q(all_projects=True) | Q(pk__in=granted))


def place_menus(groups: QuerySet[AgentGroup]) -> dict[str, Choices]:
    agents = Agent.objects.in_service().filter(group__in=groups).order_by("name")
    return {
        "agent_group": {group.name: group.name for group in groups.order_by("name")},
        "agent": {n: f"{n} ({group})" for n, group in agents.values_list("name", "group__name")},
    }
