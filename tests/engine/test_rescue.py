import pytest

from scheduling.actions.runs import mark_lost
from scheduling.engine.rescue import rescue
from scheduling.models import Attempt, Process, Revision
from scheduling.shapes import Invalid
from tests.support.factories import ADMIN, HandDrivenAgent, make_job, make_operation, tick
from tests.support.history import history, latest_run


@pytest.fixture
def assignment(start_at, agent):
    """Running since 09:00, when its agent was last heard of."""
    make_job(operation=make_operation(timeout="2h"))
    [assignment] = start_at("09:00")
    agent.exchange([agent.report(assignment, "running")])
    agent.go_silent()
    return assignment


@pytest.fixture
def rescue_at(clock):
    def rescue_and_read(time):
        clock.set(time)
        rescue(clock.now)
        return latest_run(started_at__isnull=False)

    return rescue_and_read


def test_a_silent_agents_run_is_flagged_after_90_seconds_and_still_blocks(assignment, rescue_at):
    assert rescue_at("09:01:29").reason_code == ""
    assert rescue_at("10:00").reason_code == "agent_silent"
    HandDrivenAgent("other").work()
    assert history() == ["09:00 running", "10:00 skipped"]


def test_the_flag_goes_when_the_agent_returns(assignment, rescue_at, clock):
    assert rescue_at("09:01:30").reason_code == "agent_silent"
    Process.objects.update(seen_at=clock.now)
    assert rescue_at("09:01:40").reason == ""


def test_it_is_lost_after_its_timeout_and_grace_whatever_comes_later(assignment, rescue_at, agent):
    assert rescue_at("11:00:10").state == "running"
    assert rescue_at("11:00:11").state == "lost"
    assert [step.state for step in Attempt.objects.get().steps] == ["lost"]
    assert list(agent.exchange().stop) == [assignment.attempt_id]
    agent.finish()
    assert history() == ["09:00 lost"]


def test_an_unreadable_revision_does_not_stop_the_rescue(assignment, rescue_at):
    Revision.objects.update(definition="{}")
    assert rescue_at("09:05").reason_code == "agent_silent"


def test_a_person_may_mark_it_lost_only_once_it_is_flagged(assignment, rescue_at, clock):
    with pytest.raises(Invalid, match="gone silent"):
        mark_lost(latest_run(), by=ADMIN)
    mark_lost(rescue_at("09:05"), by=ADMIN)
    clock.set("10:00")
    HandDrivenAgent("other").work()
    assert history() == ["09:00 lost", "10:00 succeeded"]


def test_a_restarted_agent_delivers_stored_results_and_loses_the_rest(start_at, agent):
    make_job("one")
    make_job("two")
    done, cut_short = start_at("09:00")
    restarted = HandDrivenAgent(stored=[agent.report(done)])
    tick()
    assert restarted.claim() == []
    assert latest_run(pk=done.run_id).state == "succeeded"
    lost = latest_run(pk=cut_short.run_id)
    assert (lost.state, lost.reason_code) == ("lost", "agent_died")
