"""What an agent asks of the engine, over whichever link."""

from datetime import datetime

from django.db import transaction

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.arrivals import welcome
from scheduling.engine.briefing import brief
from scheduling.engine.children import tend
from scheduling.engine.directory.sync import apply_listings
from scheduling.engine.finish import finish
from scheduling.engine.rescue import lose
from scheduling.engine.reserve import claimable
from scheduling.messages import Exchange, Hello, Orders, Report
from scheduling.models import Agent, AgentGroup, Attempt
from scheduling.models.groups import BUILT_IN_GROUP
from scheduling.specs.named import free_name

_FACTS = ("identity", "host", "boot_id", "capacity", "version", "timezone", "users")


def greet(hello: Hello, stored_reports: list[Report], now: datetime) -> int:
    """Takes a built-in agent's stored results and loses its other attempts. Returns its id."""
    with sql.edit_lock():
        known = Agent.objects.filter(kind=Agent.Kind.BUILT_IN, identity=hello.identity).first()
        agent = known or Agent.objects.create(
            name=free_name(hello.host, set(Agent.objects.values_list("name", flat=True))),
            group=AgentGroup.objects.get(name=BUILT_IN_GROUP),
            identity=hello.identity,
        )
        finish(agent.pk, stored_reports)
        settle_in(agent, hello, now)
    return agent.pk


def settle_in(agent: Agent, hello: Hello, now: datetime) -> None:
    """For an agent's new process. Call it under the edit lock: its zone may replan jobs."""
    # The lock on a folder proves that the last process there has ended. One elsewhere may not have.
    if agent.identity == hello.identity:
        abandoned = Attempt.objects.filter(agent=agent, finished_at=None)
        lose(abandoned, "agent_died", "its agent stopped while it was running", now)
    earlier_boot_id = agent.boot_id
    for fact in _FACTS:
        setattr(agent, fact, getattr(hello, fact))
    agent.save(update_fields=_FACTS)
    welcome(agent, earlier_boot_id, now)


def exchange(agent_id: int, session: str, message: Exchange, now: datetime) -> Orders:
    """Finishes and claims in one commit. An attempt is sent until the agent says it holds it."""
    with transaction.atomic():
        finish(agent_id, message.reports)
        live, has_reserve = sql.standing(agent_id, session)
        claimed: list[int] = []
        if (room := message.free_slots - len(live.keys() - message.holding)) > 0:
            among = claimable(agent_id, room, now) if has_reserve else None
            if claimed := sql.claim_runs(agent_id, session, room, now, among):
                live |= dict.fromkeys(claimed, "")
                announce(Topic.RUNS)
        assignments = brief(agent_id, live.keys() - message.holding, set(claimed), now)
    news = tend(agent_id, message.children, now)
    stop = {attempt_id: reason for attempt_id, reason in live.items() if reason}
    ended = {report.attempt_id for report in message.reports if report.finished_at}
    stop |= dict.fromkeys(message.holding - live.keys() - ended, "The run was given up as lost.")
    return Orders(now, assignments, stop, news, apply_listings(agent_id, message.listings, now))
