"""Hands attempts to Celery fleets, beside the scheduler's loop. Every scheduler may do so."""

import os
import socket
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from scheduling import tokens
from scheduling.changes import Listener, Topic, announce
from scheduling.engine import sql
from scheduling.engine.chores import Pass
from scheduling.engine.compiled import any_of
from scheduling.engine.exchange import exchange
from scheduling.engine.finish import finish
from scheduling.engine.follower import following
from scheduling.engine.remote.broker import BrokerError, publish
from scheduling.engine.remote.sessions import UNTAKEN
from scheduling.messages import Exchange, Report
from scheduling.models import Agent, Attempt, Process, Run, RunState
from scheduling.models.agents import HEARTBEAT
from scheduling.sealing import Unreadable, unseal

# A message may be lost with a scheduler, a broker or a worker, and a second one does no harm.
# So one that nobody has taken is sent again after this time, and then twice as long each time.
FIRST_REPEAT = timedelta(seconds=5)


def _fleets() -> QuerySet[Agent]:
    return Agent.objects.in_service().filter(kind=Agent.Kind.FLEET)


_any_fleet = any_of(lambda _: _fleets())


def dispatching() -> AbstractContextManager[None]:
    topics = [Topic.WORK, Topic.RUNS, Topic.DEFINITIONS]
    return following(Pass("fleets", Dispatcher().turn), Listener(topics))


@dataclass
class _Contact:
    broker: str
    tried_at: datetime | None = None
    is_reachable: bool = False
    sent_at: dict[int, datetime] = field(default_factory=dict)


class Dispatcher:
    def __init__(self) -> None:
        self._contacts: dict[int, _Contact] = {}

    def turn(self, now: datetime) -> None:
        for fleet in _fleets() if _any_fleet() else ():
            contact = self._contacts.get(fleet.pk)
            if contact is None or contact.broker != fleet.broker:
                contact = self._contacts[fleet.pk] = _Contact(fleet.broker)
            if contact.tried_at is None or abs(now - contact.tried_at) >= HEARTBEAT:
                _look_in(fleet, contact, now)
            _cancel_untaken(fleet, now)
            if contact.is_reachable:
                _hand_out(fleet, contact, now)


def _look_in(fleet: Agent, contact: _Contact, now: datetime) -> None:
    """A fleet is alive for as long as some scheduler reaches its broker."""
    contact.tried_at = now
    at_work = Attempt.objects.filter(finished_at=None).values("session")
    Process.objects.filter(kind=Process.Kind.WORKER, seen_at__lt=now - 3 * HEARTBEAT).exclude(
        token__in=at_work
    ).delete()
    if not _send(fleet, contact, []):
        return
    with transaction.atomic():
        if not Process.objects.alive(now).filter(agent=fleet).update(seen_at=now):
            here = {"host": socket.gethostname(), "pid": os.getpid(), "token": fleet.identity}
            state = {"kind": Process.Kind.REMOTE, "started_at": now, "seen_at": now}
            if Agent.objects.in_service().select_for_update(no_key=True).filter(pk=fleet.pk):
                Process.objects.update_or_create(agent=fleet, defaults=here | state)
                announce(Topic.HEALTH, Topic.PLANNING)


def _hand_out(fleet: Agent, contact: _Contact, now: datetime) -> None:
    claimed = _claim(fleet, now)
    since = dict(_untaken(fleet).values_list("pk", "started_at"))
    sent = contact.sent_at = {pk: contact.sent_at.get(pk, at) for pk, at in since.items()}
    again = {pk for pk, at in sent.items() if now - at >= max(FIRST_REPEAT, at - since[pk])}
    if (due := sorted(claimed | again)) and _send(fleet, contact, due):
        contact.sent_at |= dict.fromkeys(due, now)


def _claim(fleet: Agent, now: datetime) -> set[int]:
    if not Run.objects.filter(agent_group=fleet.group_id, ready_at__isnull=False).exists():
        return set()
    with transaction.atomic():
        # Two schedulers must not both fill the last place.
        locked = Agent.objects.select_for_update(no_key=True, skip_locked=True)
        if not locked.in_service().filter(pk=fleet.pk).exists():
            return set()
        # A run that waits for its child has given up its place.
        has_child = Exists(Run.objects.filter(parent=OuterRef("run"), finished_at=None))
        room = fleet.capacity - fleet.attempts.filter(~has_child, finished_at=None).count()
        holding = set(_untaken(fleet).values_list("pk", flat=True))
        orders = exchange(fleet.pk, UNTAKEN, Exchange([], holding, room), now)
    return {assignment.attempt_id for assignment in orders.assignments}


def _cancel_untaken(fleet: Agent, now: datetime) -> None:
    """Nothing runs yet, so there is no worker to wait for."""
    unwanted = _untaken(fleet).exclude(run__stop_reason="")
    if not (reasons := dict(unwanted.values_list("pk", "run__stop_reason"))):
        return
    with transaction.atomic():
        still = _untaken(fleet).filter(pk__in=sql.each(reasons)).select_for_update(no_key=True)
        finish(
            fleet.pk, [_cancelled(pk, reasons, now) for pk in still.values_list("pk", flat=True)]
        )


def _cancelled(attempt_id: int, reasons: Mapping[int, str], now: datetime) -> Report:
    return Report(attempt_id, now, RunState.CANCELLED, "cancelled", reasons[attempt_id], now)


def _untaken(fleet: Agent) -> QuerySet[Attempt]:
    return Attempt.objects.filter(agent=fleet, finished_at=None, session=UNTAKEN)


def _send(fleet: Agent, contact: _Contact, attempt_ids: list[int]) -> bool:
    messages = {pk: tokens.attempt_token(fleet.identity, pk) for pk in attempt_ids}
    try:
        publish(unseal(fleet.broker), fleet.queue, messages)
        problem = ""
    except BrokerError as error:
        problem = f"Its broker cannot be reached. {error}"
    except Unreadable:
        problem = "Its broker's URL was saved under another key. Enter it again."
    if problem != fleet.problem:
        fleet.problem = problem
        fleet.save(update_fields=["problem"])
        announce(Topic.HEALTH)
    contact.is_reachable = not problem
    return contact.is_reachable
