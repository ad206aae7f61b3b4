"""What follows from an agent's start: its group's zone, and the jobs that run once per boot."""

from datetime import datetime

from django.db.models import Q

from scheduling.changes import Topic, announce
from scheduling.engine import cues
from scheduling.engine.muster import first_in_line
from scheduling.engine.patience import allow_slow_work
from scheduling.engine.replan import refresh
from scheduling.models import Agent, AgentGroup, Cue, Job
from scheduling.recurrence.zones import zone_names


def welcome(agent: Agent, earlier_boot_id: str, now: datetime) -> None:
    """Call it under the lock, once what the agent says of itself has been saved."""
    allow_slow_work()
    if agent.timezone and agent.timezone not in zone_names():
        agent.timezone = ""
        agent.save(update_fields=["timezone"])
    group = agent.group
    if agent.can_run_jobs:
        AgentGroup.objects.filter(pk=group.pk, acting_primary=None).update(acting_primary=agent)
    if group.agents_timezone:
        group.timezone = zone_of_agents(group)
        group.save(update_fields=["timezone"])
        refresh(Job.objects.filter(plan__agent_group=group), now)
        announce(Topic.DEFINITIONS)
    if agent.can_run_jobs and agent.boot_id != earlier_boot_id:
        cues.fire(Cue.objects.filter(_run_by(agent, now), kind=Cue.Kind.BOOT), now, agent.pk)


def zone_of_agents(group: AgentGroup) -> str:
    """While they disagree it is the primary's, or stays as it is: one newcomer moves no job."""
    told = group.agents.in_service().exclude(timezone="").order_by("pk")
    zones: dict[int | None, str] = dict(told.values_list("pk", "timezone"))
    if group.primary_id in zones:
        return zones[group.primary_id]
    if not zones or group.timezone in zones.values():
        return group.timezone
    return next(iter(zones.values()))


def _run_by(agent: Agent, now: datetime) -> Q:
    """The cues of the jobs that this machine would run."""
    own = Q(job__plan__pinned_agent=agent)
    group = agent.group
    if group.agents.filter(boot_id=agent.boot_id).exclude(pk=agent.pk).exists():
        return own  # another agent on the same machine has told of this boot
    shared = Q(job__plan__agent_group=group, job__plan__pinned_agent=None)
    present = {
        agent.pk,
        *Agent.objects.working(now).filter(group=group).values_list("pk", flat=True),
    }
    if first_in_line(group.primary_id, present) != agent.pk:
        shared &= Q(job__plan__on_primary=False)
    return own | shared
