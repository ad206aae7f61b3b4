import pytest
from django.db import transaction

from scheduling.actions.runs import cancel
from scheduling.changes import Listener, Topic, announce
from scheduling.engine.presence import Presence, health, sweep
from tests.support.factories import ADMIN, make_job, tick
from tests.support.history import latest_run

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def heard():
    """Returns the topics announced since it was last called."""
    with Listener(Topic) as listener:

        def topics():
            announce(Topic.HEALTH)  # announcements arrive in order, so this one marks the end
            found = set()
            for _ in range(20):
                found |= listener.wait(1)
                if Topic.HEALTH in found:
                    break
            found.remove(Topic.HEALTH)
            return found

        yield topics


def test_a_transaction_that_is_rolled_back_announces_nothing(heard):
    with transaction.atomic():
        announce(Topic.RUNS)
        transaction.set_rollback(True)
    assert heard() == set()


def test_a_listener_hears_only_its_topics():
    with Listener([Topic.WORK]) as listener:
        announce(Topic.RUNS, Topic.WORK)
        assert listener.wait(20) == {Topic.WORK}


def test_each_stage_of_a_run_tells_those_who_wait_for_it(heard, agent, clock):
    make_job()
    assert heard() == {Topic.DEFINITIONS, Topic.PLANNING}
    tick()
    assert heard() == set()
    clock.set("09:00")
    tick()
    assert heard() == {Topic.RUNS, Topic.WORK}
    agent.claim()
    assert heard() == {Topic.RUNS}
    cancel(latest_run(), by=ADMIN)
    assert Topic.WORK in heard()
    agent.finish("cancelled", "output")
    assert heard() == {Topic.RUNS, Topic.LOGS}


def test_a_process_is_alive_until_it_leaves_or_misses_three_heartbeats(clock):
    presence = Presence("scheduler")
    presence.arrive(clock.now)
    sweep()
    assert health(clock.now).scheduler
    clock.advance("30s")
    assert not health(clock.now).scheduler
    presence.beat(clock.now)
    assert health(clock.now).scheduler
    presence.leave()
    assert not health(clock.now).scheduler
