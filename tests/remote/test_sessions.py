from dataclasses import replace
from datetime import datetime

import pytest

from scheduling.actions import agents
from scheduling.actions.starting import run_operation
from scheduling.engine.remote.callers import Refused
from scheduling.engine.remote.checks import check_reports
from scheduling.engine.rescue import rescue
from scheduling.messages import Child, Chunk
from scheduling.models import Agent, AuditEntry, Run
from tests.remote.support import Remote, private_agent, success
from tests.support.factories import ADMIN, make_job, make_operation, make_triggered_job, tick
from tests.values.support import store

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.fixture
def token(db, clock):
    return private_agent()[1]


@pytest.fixture
def remote(token, clock):
    """It has greeted, and a run is ready for it."""
    make_job(cron="* * * * *", agent_group="far")
    clock.advance("1m")
    remote = Remote(token).greet()
    tick()
    return remote


def states():
    return list(Run.objects.order_by("pk").values_list("state", "reason_code"))


def test_a_token_is_stored_nowhere(token):
    assert token not in str([*Agent.objects.values(), *AuditEntry.objects.values()])


def test_repeating_any_message_neither_loses_nor_repeats_a_run(remote):
    (unheard,) = remote.trade().assignments
    remote.greet()
    assert remote.claim() == [unheard]
    assert remote.claim() == []
    remote.held.clear()
    for _ in range(2):
        assert remote.trade([success(unheard.attempt_id)]).assignments == []
    assert states() == [("succeeded", "")]


def test_a_token_reaches_no_other_agents_attempt(remote):
    (theirs,) = remote.claim()
    other = Remote(private_agent("far-2")[1]).greet()
    wish = Child(theirs.attempt_id, 0, "job", None, {})
    orders = other.trade([success(theirs.attempt_id)], children=[wish])
    other.deliver([success(theirs.attempt_id)])
    assert (orders.assignments, orders.children, states()) == ([], [], [("running", "")])


@pytest.mark.parametrize("place", [{"folder": "another"}, {"boot": "a copied disk"}])
def test_a_second_process_with_the_token_gets_nothing_while_the_first_lives(remote, token, place):
    second = Remote(token, "second", **place)
    with pytest.raises(Refused, match=r"Process 77 on far\.example is using this token"):
        second.greet()
    with pytest.raises(Refused):
        second.claim()
    assert len(remote.claim()) == 1


def test_a_restart_in_the_same_folder_loses_its_attempts_at_once(remote, token):
    remote.claim()
    Remote(token, "second").greet()
    assert states() == [("lost", "agent_died")]


def test_a_replaced_process_keeps_its_run_until_it_reports_and_is_then_dismissed(
    remote, token, clock
):
    remote.claim()
    make_job("other", cron="* * * * *", agent_group="far")
    clock.advance("100s")
    second = Remote(token, "second", folder="another").greet()
    rescue(clock.now)
    assert states() == [("running", "agent_silent")]
    tick()
    assert remote.claim() == []
    with pytest.raises(Refused, match="taken over"):
        remote.finish()
    assert states()[0] == ("succeeded", "")
    assert "other" in {each.job for each in second.claim()}


def test_heartbeats_keep_a_long_run_from_being_flagged(remote, clock):
    remote.claim()
    for _ in range(3):
        clock.advance("60s")
        remote.trade()
    rescue(clock.now)
    assert states() == [("running", "")]


def test_a_new_token_ends_the_old_one_and_its_runs(remote):
    remote.claim()
    new = agents.replace_token(Agent.objects.get(), by=ADMIN)
    with pytest.raises(Refused, match="revoked or replaced"):
        remote.finish()
    assert states() == [("lost", "agent_revoked")]
    assert Remote(new).greet().claim() == []


def test_switched_off_it_finishes_what_it_has_and_counts_as_no_agent(remote, clock):
    remote.claim()
    agents.set_can_run_jobs(Agent.objects.get(), False, by=ADMIN)
    clock.advance("1m")
    remote.finish()
    tick()
    assert remote.claim() == []
    assert states() == [("succeeded", ""), ("waiting", "no_agent")]
    agents.set_can_run_jobs(Agent.objects.get(), True, by=ADMIN)
    tick()
    assert len(remote.claim()) == 1


def test_switched_off_it_leaves_ready_runs_to_the_others(remote):
    other = Remote(private_agent("far-2")[1]).greet()
    agents.set_can_run_jobs(Agent.objects.get(name="far-1"), False, by=ADMIN)
    assert (len(remote.claim()), len(other.claim())) == (0, 1)


@pytest.mark.parametrize(("can", "runs"), [(True, 1), (False, 0)])
def test_only_an_agent_that_can_run_jobs_starts_boot_jobs(token, can, runs):
    operation = make_operation(agent_group="far")
    make_triggered_job({"kind": "startup", "on": "boot"}, operation=operation)
    agents.set_can_run_jobs(Agent.objects.get(), can, by=ADMIN)
    Remote(token).greet()
    tick()
    assert Run.objects.count() == runs


@pytest.mark.parametrize(
    "fault",
    [
        {"state": "waiting"},
        {"finished_at": None},
        {"started_at": datetime(2030, 1, 1)},
        {"attempt_id": 2**63},
        {"reason_code": "x" * 31},
        {"chunks": [Chunk(-1, 0, None, "")]},
    ],
)
def test_a_report_that_would_corrupt_a_run_is_refused(fault):
    check_reports([success(1)])
    with pytest.raises(ValueError, match="out of bounds"):
        check_reports([replace(success(1), **fault)])


def test_secrets_go_only_to_the_agent_of_the_run_that_declares_them(token):
    store("secret", "TOKEN", "s3cret")
    store("secret", "OTHER", "not declared")
    own, other = Remote(token).greet(), Remote(private_agent("near-1", "near")[1]).greet()
    settings = {"TOKEN": {"type": "secret"}}
    run_operation(make_operation(agent_group="far", settings=settings), by=ADMIN)
    tick()
    assert other.claim() == []
    assert own.claim()[0].grants.secrets == {"TOKEN": "s3cret"}
