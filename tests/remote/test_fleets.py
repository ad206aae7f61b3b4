"""The dispatcher on a real Redis, with workers driven by hand."""

import base64
import json

import pytest
import redis

from scheduling import clock as time
from scheduling.actions import agents
from scheduling.actions.runs import cancel
from scheduling.engine.remote.callers import Refused
from scheduling.engine.remote.fleets import Dispatcher
from scheduling.engine.rescue import rescue
from scheduling.models import Agent, AgentGroup, AuditEntry, Run
from scheduling.shapes import Invalid
from scheduling.specs.agents import FleetSettings, FleetSpec
from tests.remote.support import Remote, private_agent, success
from tests.support.factories import ADMIN, make_job, tick


class Fleet:
    def __init__(self, broker, queues):
        wish = FleetSpec.parse({"name": "fleet", "broker": broker, "capacity": 2})
        self.row = agents.add_fleet(wish, by=ADMIN)
        AgentGroup.objects.update(all_projects=True)
        self._dispatcher, self._queues = Dispatcher(), queues

    def turn(self):
        self._dispatcher.turn(time.now())
        tick()
        self._dispatcher.turn(time.now())

    def tokens(self):
        """Empties the queue."""
        bodies = [json.loads(each)["body"] for each in self._queues.rpop("rota", 100) or []]
        messages = [json.loads(base64.b64decode(body)) for body in bodies]
        assert all(named == {} for _, named, _ in messages)
        return [f"{attempt_id}.{token}" for (attempt_id, token), _, _ in messages]


@pytest.fixture
def fleet(db, clock, broker):
    """Three runs are due in it, and it takes two at a time."""
    with redis.from_url(broker) as queues:
        fleet = Fleet(broker, queues)
        for name in "abc":
            make_job(name, agent_group="fleet")
        clock.set("09:00")
        yield fleet


def states():
    return sorted(Run.objects.values_list("state", "reason_code"))


def test_a_token_works_for_one_worker_and_one_attempt(fleet):
    fleet.turn()
    first, second = fleet.tokens()
    worker, neighbour = Remote(first).greet().greet(), Remote(second).greet()
    copy = Remote(first, "redelivered")
    for call in (copy.greet, copy.claim):
        with pytest.raises(Refused):
            call()
    (own,), (other,) = worker.claim(), neighbour.claim()
    worker.trade([success(other.attempt_id)])
    worker.deliver([success(other.attempt_id)])
    copy.deliver([success(own.attempt_id)])
    with pytest.raises(Refused, match="does not know"):
        Remote(f"{other.attempt_id}.{first.partition('.')[2]}").greet()
    assert not Run.objects.filter(state="succeeded").exists()
    with pytest.raises(Refused):  # that is how it learns that it is done
        worker.finish()
    assert Run.objects.get(state="succeeded").pk == own.run_id
    fleet.turn()
    assert len(fleet.tokens()) == 1


def test_a_message_that_nobody_takes_is_sent_again_ever_more_seldom(fleet, clock):
    fleet.turn()
    taken, lost = fleet.tokens()
    Remote(taken).greet()
    sent = []
    for _ in range(8):
        clock.advance("5s")
        fleet.turn()
        sent.append(fleet.tokens())
    assert sent == [[lost], [lost], [], [lost], [], [], [], [lost]]


def test_cancelling_needs_no_worker_and_spends_the_token(fleet):
    fleet.turn()
    token = fleet.tokens()[0]
    run = Run.objects.get(attempts=int(token.partition(".")[0]))
    cancel(run, by=ADMIN)
    fleet.turn()
    assert Run.objects.get(pk=run.pk).state == "cancelled"
    with pytest.raises(Refused, match="has been used"):
        Remote(token).greet()


def test_each_worker_goes_silent_by_itself(fleet, clock):
    fleet.turn()
    workers = [Remote(token).greet() for token in fleet.tokens()]
    (_,), (dead,) = (worker.claim() for worker in workers)
    clock.advance("91s")
    workers[0].trade()
    fleet.turn()
    rescue(clock.now)
    assert Run.objects.get(reason_code="agent_silent").pk == dead.run_id


def test_a_broker_that_refuses_is_no_agent_and_its_password_is_never_shown(fleet, broker):
    wrong = FleetSettings.parse({"broker": broker.replace("hush-7", "hush-8")})
    agents.change_fleet(fleet.row, wrong, by=ADMIN)
    fleet.turn()
    assert states() == [("waiting", "no_agent")] * 3
    assert "AuthenticationError" in Agent.objects.get().problem
    assert "hush" not in str([*Agent.objects.values(), *AuditEntry.objects.values()])
    agents.change_fleet(fleet.row, FleetSettings.parse({"broker": broker}), by=ADMIN)
    fleet.turn()
    assert (len(fleet.tokens()), Agent.objects.get().problem) == (3, "")


def test_a_revoked_fleet_loses_its_runs_and_its_tokens(fleet):
    fleet.turn()
    token = fleet.tokens()[0]
    agents.revoke(fleet.row, by=ADMIN)
    fleet.turn()
    assert states() == [("lost", "agent_revoked")] * 2 + [("waiting", "no_agent")]
    with pytest.raises(Refused, match="does not know"):
        Remote(token).greet()


def test_a_fleets_group_takes_no_other_agent(fleet):
    with pytest.raises(Invalid, match="Celery fleet"):
        private_agent(group="fleet")


@pytest.mark.parametrize(
    "url", ["filesystem://x", "redis://", "redis://a;memory://", "amqp://:s3@[x"]
)
def test_only_redis_and_rabbitmq_are_brokers(url):
    with pytest.raises(Invalid, match="Give one URL") as refusal:
        FleetSettings.parse({"broker": url})
    assert "s3" not in str(refusal.value)
