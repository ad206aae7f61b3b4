"""The groups and agents that a project may choose."""

from django.db.models import Q, QuerySet

from console.forms.field import Choices
from scheduling.models import Agent, AgentGroup, Project


def groups_of(project: Project) -> QuerySet[AgentGroup]:
    return AgentGroup.objects.filter(Q(all_projects=True) | Q(pk__in=project.agent_groups.all()))


def place_menus(project: Project) -> dict[str, Choices]:
    groups = groups_of(project).order_by("name")
    agents = Agent.objects.in_service().filter(group__in=groups).order_by("name")
    return {
        "agent_group": {group.name: group.name for group in groups},
        "agent": {n: f"{n} ({group})" for n, group in agents.values_list("name", "group__name")},
    }
