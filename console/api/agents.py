from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema

from console.api import shapes
from console.api.definitions import shown
from console.api.gate import Noun
from console.api.paging import Page, Paging, filtered, filtering, one_of, page_of
from console.pages.requests import actor
from console.tables import agents as table
from scheduling.actions import agents, groups
from scheduling.models import Agent, AgentGroup
from scheduling.shapes import Spec
from scheduling.specs.agents import AgentSpec, FleetSettings, FleetSpec
from scheduling.specs.groups import GroupSpec

endpoint = Noun("Agents")
_GROUP = "/agent-groups/{pk}"


class Admitted(Schema):
    id: int
    token: str = Field(description="It cannot be had again.")


class Switch(Spec):
    can_run_jobs: bool


@endpoint("GET /agents", "agents", Page[shapes.Agent], **filtering(table.AgentFilters))
def list_agents(request: HttpRequest, place: Paging) -> Any:
    return page_of(shapes.Agent, filtered(request, table.rows(), table.AgentFilters), place)


@endpoint("POST /agents 201", "agent-new", Admitted)
def add_agent(request: HttpRequest, spec: AgentSpec) -> Any:
    agent, token = agents.add_agent(spec, by=actor(request))
    return {"id": agent.pk, "token": token}


@endpoint("PUT /agents/{pk}/toggle", "agent-toggle")
def switch_agent(request: HttpRequest, pk: int, wish: Switch) -> None:
    agents.set_can_run_jobs(get_object_or_404(Agent, pk=pk), wish.can_run_jobs, by=actor(request))


@endpoint("POST /agents/{pk}/revoke", "agent-revoke")
def revoke_agent(request: HttpRequest, pk: int) -> None:
    agents.revoke(get_object_or_404(Agent, pk=pk), by=actor(request))


@endpoint("POST /agents/{pk}/token", "agent-token", Admitted)
def replace_agent_token(request: HttpRequest, pk: int) -> Any:
    token = agents.replace_token(get_object_or_404(Agent, pk=pk), by=actor(request))
    return {"id": pk, "token": token}


@endpoint("POST /fleets 201", "fleet-new", shapes.Agent)
def add_fleet(request: HttpRequest, spec: FleetSpec) -> Any:
    return one_of(shapes.Agent, table.rows(), agents.add_fleet(spec, by=actor(request)).pk)


@endpoint("PUT /fleets/{pk}", "fleet-edit")
def change_fleet(request: HttpRequest, pk: int, settings: FleetSettings) -> None:
    fleet = get_object_or_404(Agent, pk=pk, kind=Agent.Kind.FLEET)
    agents.change_fleet(fleet, settings, by=actor(request))


@endpoint("GET /agent-groups", "agent-groups", Page[shapes.AgentGroup])
def list_agent_groups(request: HttpRequest, place: Paging) -> Any:
    return page_of(shapes.AgentGroup, AgentGroup.objects.all(), place)


@endpoint("POST /agent-groups 201", "agent-group-new", shapes.AgentGroup)
def create_agent_group(request: HttpRequest, spec: GroupSpec) -> Any:
    return shown(groups.save_group(spec, by=actor(request)))


@endpoint(f"GET {_GROUP}", "agent-group", shapes.AgentGroup, etag="agent-group-edit")
def get_agent_group(request: HttpRequest, pk: int) -> Any:
    return get_object_or_404(AgentGroup, pk=pk)


@endpoint(f"PUT {_GROUP}", "agent-group-edit group-reserve", shapes.AgentGroup)
def change_agent_group(request: HttpRequest, pk: int, spec: GroupSpec) -> Any:
    return shown(groups.save_group(spec, by=actor(request), group=get_agent_group(request, pk)))


@endpoint(f"DELETE {_GROUP}", "agent-group-delete")
def delete_agent_group(request: HttpRequest, pk: int) -> None:
    groups.delete_group(get_agent_group(request, pk), by=actor(request))
