"""Adding, switching and revoking agents."""

import json
import uuid

from scheduling import tokens
from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.groups import put_group
from scheduling.changes import Topic, announce
from scheduling.engine.remote import broker
from scheduling.engine.rescue import lose
from scheduling.models import Agent, AgentGroup, Process
from scheduling.models.groups import BUILT_IN_GROUP
from scheduling.sealing import seal
from scheduling.shapes import Invalid
from scheduling.specs.agents import AgentSpec, FleetSettings, FleetSpec
from scheduling.specs.groups import GroupSpec


def add_agent(spec: AgentSpec, *, by: Actor) -> tuple[Agent, str]:
    """With its token, which cannot be had again."""
    with changing(by) as change:
        _require_free(spec.name)
        group = _group(change, spec.group)
        if group.agents.filter(kind=Agent.Kind.FLEET).exists():
            raise Invalid.at("group", message="This group hands its runs to a Celery fleet.")
        token = tokens.new_agent_token()
        agent = Agent.objects.create(
            name=spec.name, kind=Agent.Kind.PRIVATE, group=group, token_hash=tokens.hashed(token)
        )
        change.audit("created", agent, after=spec.to_json())
    return agent, token


def add_fleet(spec: FleetSpec, *, by: Actor) -> Agent:
    """Its group has its name, and no other agent."""
    with changing(by) as change:
        _require_free(spec.name)
        group = _group(change, spec.name)
        if group.name == BUILT_IN_GROUP or group.agents.exists():
            raise Invalid.at("name", message="The group of this name has agents of its own.")
        fleet = Agent(name=spec.name, kind=Agent.Kind.FLEET, group=group)
        _put_fleet(change, fleet, spec)
    return fleet


def change_fleet(fleet: Agent, settings: FleetSettings, *, by: Actor) -> None:
    """Without a broker URL it keeps the one it has. A revoked fleet goes back into service."""
    with changing(by) as change:
        _put_fleet(change, Agent.objects.get(pk=fleet.pk, kind=Agent.Kind.FLEET), settings)


def set_can_run_jobs(agent: Agent, can: bool, *, by: Actor) -> None:
    with changing(by) as change:
        if Agent.objects.filter(pk=agent.pk, can_run_jobs=not can).update(can_run_jobs=can):
            change.audit("switched on" if can else "switched off", agent)
            announce(Topic.WORK, Topic.HEALTH)


def revoke(agent: Agent, *, by: Actor) -> None:
    """What it is running is lost, since it can no longer say how that ended."""
    with changing(by) as change:
        if agent.kind == Agent.Kind.BUILT_IN:
            raise Invalid.at(message="A built-in agent has no token. Switch it off, or stop it.")
        if Agent.objects.in_service().filter(pk=agent.pk).exists():
            _cut_off(change, agent, token_hash="", broker="", problem="", revoked_at=change.now)
            change.audit("revoked", agent)


def replace_token(agent: Agent, *, by: Actor) -> str:
    """The old token stops working, as if revoked."""
    with changing(by) as change:
        if agent.kind != Agent.Kind.PRIVATE:
            raise Invalid.at(message="Only a private agent has a token.")
        token = tokens.new_agent_token()
        _cut_off(change, agent, token_hash=tokens.hashed(token), revoked_at=None)
        change.audit("token replaced", agent)
    return token


def _cut_off(change: Change, agent: Agent, **columns: object) -> None:
    Agent.objects.filter(pk=agent.pk).update(**columns)
    Process.objects.filter(agent=agent).delete()
    cause = f"{change.by} revoked its agent's token"
    lose(agent.attempts.filter(finished_at=None), "agent_revoked", cause, change.now)
    announce(Topic.WORK, Topic.HEALTH)


def _put_fleet(change: Change, fleet: Agent, settings: FleetSettings) -> None:
    if not broker.is_installed():
        raise Invalid.at(message=broker.NEEDS_EXTRA)
    if not settings.broker and not fleet.broker:
        raise Invalid.at("broker", message="This is required.")
    before = _described(fleet) if fleet.pk else ""
    if not fleet.broker:  # no token from before a revocation works again
        fleet.identity = uuid.uuid4().hex
    if settings.broker:
        fleet.broker = seal(settings.broker)
    fleet.queue, fleet.capacity, fleet.revoked_at = settings.queue, settings.capacity, None
    fleet.save()
    note = {"broker": "(replaced)"} if before and settings.broker else {}
    change.audit("changed" if before else "created", fleet, before, _described(fleet, **note))


def _described(fleet: Agent, **more: str) -> str:
    return json.dumps({"queue": fleet.queue, "capacity": fleet.capacity, **more})


def _require_free(name: str) -> None:
    if Agent.objects.filter(name=name).exists():
        raise Invalid.at("name", message="Another agent has this name.")


def _group(change: Change, name: str) -> AgentGroup:
    known = AgentGroup.objects.filter(name=name).first()
    return known or put_group(change, AgentGroup(), GroupSpec.parse({"name": name}))
