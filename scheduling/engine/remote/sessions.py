"""A remote process's dealings, from hello to goodbye. Each may safely be repeated."""

from dataclasses import replace
from datetime import datetime
from http import HTTPStatus

from django.db import transaction
from django.db.models import QuerySet

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.exchange import exchange, settle_in
from scheduling.engine.finish import finish
from scheduling.engine.remote.callers import Caller, Refused
from scheduling.messages import Exchange, Hello, Orders, Report
from scheduling.models import Agent, Attempt, Process
from scheduling.models.agents import HEARTBEAT

# The session of a fleet's attempt until a worker takes it.
UNTAKEN = "untaken"


def arrive(caller: Caller, hello: Hello, now: datetime) -> None:
    if caller.attempt_id:
        _take_attempt(caller.attempt_id, caller, hello, now)
        return
    with sql.edit_lock():
        if Process.objects.filter(token=caller.session).update(seen_at=now):
            return
        agent = Agent.objects.get(pk=caller.agent_id)
        earlier = Process.objects.filter(agent=agent)
        # A folder's lock excludes a second process, unless it was copied to another machine.
        is_restart = (agent.identity, agent.boot_id) == (hello.identity, hello.boot_id)
        if not is_restart and (rival := earlier.alive(now).first()):
            sentence = f"Process {rival.pid} on {rival.host} is using this token."
            raise Refused(HTTPStatus.CONFLICT, sentence)
        earlier.delete()
        settle_in(agent, hello, now)
        _record(caller, hello, now, kind=Process.Kind.REMOTE, agent=agent)
        announce(Topic.HEALTH, Topic.PLANNING)


def deliver(caller: Caller, reports: list[Report]) -> None:
    with transaction.atomic():
        finish(caller.agent_id, _own(caller, reports))


def trade(caller: Caller, message: Exchange, now: datetime) -> Orders:
    """Only the process that holds an agent's token is given more. Others finish theirs and go."""
    if caller.seen_at and now - caller.seen_at >= HEARTBEAT / 2:
        Process.objects.filter(token=caller.session).update(seen_at=now, stopped=False)
        if now - caller.seen_at >= 3 * HEARTBEAT:
            announce(Topic.HEALTH, Topic.PLANNING)
    if caller.seen_at and not caller.attempt_id:
        return exchange(caller.agent_id, caller.session, message, now)
    own = set(_attempts(caller).values_list("pk", flat=True))
    message = replace(
        message,
        reports=[report for report in message.reports if report.attempt_id in own],
        children=[child for child in message.children if child.attempt_id in own],
        listings=[listing for listing in message.listings if listing.attempt_id in own],
        free_slots=0,
    )
    orders = exchange(caller.agent_id, caller.session, message, now)
    if not message.holding and not orders.assignments:
        raise Refused(HTTPStatus.GONE, "Another process has taken over this token.")
    return orders


def depart(caller: Caller) -> None:
    process = Process.objects.filter(token=caller.session)
    if caller.attempt_id:
        process.delete()
    elif process.update(stopped=True):
        announce(Topic.HEALTH, Topic.PLANNING)


def _take_attempt(attempt_id: int, caller: Caller, hello: Hello, now: datetime) -> None:
    """Of all the workers that get a copy of the message, one wins this update."""
    offered = Attempt.objects.filter(pk=attempt_id, finished_at=None)
    with transaction.atomic():
        if offered.filter(session=UNTAKEN).update(session=caller.session, started_at=now):
            _record(caller, hello, now, kind=Process.Kind.WORKER)
        elif not offered.filter(session=caller.session).exists():
            raise Refused(HTTPStatus.GONE, "This token has been used.")


def _record(caller: Caller, hello: Hello, now: datetime, **columns: object) -> None:
    Process.objects.create(
        token=caller.session, host=hello.host, pid=hello.pid, started_at=now, seen_at=now, **columns
    )


def _attempts(caller: Caller) -> QuerySet[Attempt]:
    return Attempt.objects.filter(agent=caller.agent_id, session=caller.session, finished_at=None)


def _own(caller: Caller, reports: list[Report]) -> list[Report]:
    """An agent's stored results are from its earlier sessions, and `finish` checks the owner."""
    if not caller.attempt_id:
        return reports
    own = set(_attempts(caller).values_list("pk", flat=True))
    return [report for report in reports if report.attempt_id in own]
