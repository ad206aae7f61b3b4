import pytest

from scheduling.actions.operations import delete_operation, save_operation
from scheduling.actions.runs import cancel
from scheduling.actions.starting import run_job
from scheduling.engine.logs import read_log
from scheduling.models import Attempt, Run
from scheduling.shapes import Invalid
from scheduling.specs import OperationSpec
from tests.support.factories import ADMIN, HandDrivenAgent, make_job, make_operation
from tests.support.history import history, latest_run


def test_an_agent_gets_the_earliest_runs_that_it_has_room_for(tick_at, agent, clock):
    make_job("later", "1 9 * * *")
    make_job("sooner", "0 9 * * *")
    tick_at("09:00", "09:01")
    [assignment] = agent.claim(1)
    assert (assignment.job, assignment.due_at) == ("sooner", clock.now.replace(minute=0))
    assert history() == ["09:00 running", "09:01 waiting"]


def test_a_repeated_claim_returns_the_same_attempt(tick_at, agent):
    make_job("one")
    make_job("two")
    tick_at("09:00")
    first = agent.claim(1)
    agent.held.clear()  # the answer never arrived
    assert agent.claim(1) == first
    assert Attempt.objects.count() == 1


def test_a_result_counts_only_from_the_attempts_owner(start_at, agent):
    make_job()
    [assignment] = start_at("09:00")
    other = HandDrivenAgent("other")
    assert other.claim() == []
    other.exchange([other.report(assignment, output="not mine")])
    assert history() == ["09:00 running"]
    assert read_log(assignment.attempt_id).text == ""


def test_nothing_that_arrives_after_a_result_changes_it(start_at, agent):
    make_job()
    [assignment] = start_at("09:00")
    agent.finish("failed", "oops", "Exit code 1.")
    for state in ("failed", "running", "succeeded"):
        agent.exchange([agent.report(assignment, state, "again")])
    run = latest_run()
    assert (run.state, run.reason, run.admitted) == ("failed", "Exit code 1.", False)
    assert read_log(assignment.attempt_id).text == "oops"


def test_an_attempt_is_not_told_to_stop_for_reporting_its_own_end(start_at, agent):
    make_job()
    [assignment] = start_at("09:00")
    assert agent.exchange([agent.report(assignment)]).stop == {}


def test_a_reason_with_a_nul_in_it_is_stored(start_at, agent):
    make_job()
    start_at("09:00")
    agent.finish("failed", reason="bad \0 byte")
    assert latest_run().reason == "bad \ufffd byte"


def test_a_run_keeps_its_revision_through_an_edit_and_a_deletion(tick_at, agent):
    operation = make_operation(command="echo old")
    make_job(operation=operation)
    tick_at("09:00")
    steps = [{"name": "run", "kind": "command", "command": "echo new"}]
    spec = OperationSpec.parse({"name": "load", "steps": steps})
    save_operation(operation.project, spec, by=ADMIN, operation=operation)
    assert "echo old" in agent.claim()[0].definition
    delete_operation(operation, by=ADMIN)
    agent.finish()
    run = latest_run()
    assert (run.state, run.operation.name, run.job.name) == ("succeeded", "load", "job")
    assert run.revision.spec.steps[0].command == "echo old"


def test_a_cancelled_waiting_run_never_starts_and_frees_its_place(tick_at, start_at, agent):
    make_job()
    tick_at("09:00")
    cancel(latest_run(), by=ADMIN)
    assert agent.claim() == []
    start_at("10:00")
    assert history() == ["09:00 cancelled", "10:00 running"]


def test_a_cancelled_running_run_keeps_its_place_until_it_has_stopped(start_at, agent):
    job = make_job()
    [assignment] = start_at("09:00")
    cancel(latest_run(), by=ADMIN)
    run_job(job, by=ADMIN)
    assert start_at("09:01") == []
    assert agent.exchange().stop == {assignment.attempt_id: f"Cancelled by {ADMIN.name}."}
    agent.finish("cancelled")
    assert len(start_at("09:02")) == 1
    with pytest.raises(Invalid, match="already ended"):
        cancel(Run.objects.get(pk=assignment.run_id), by=ADMIN)


def test_progress_is_recorded_while_the_run_goes_on(start_at, agent):
    make_job()
    [assignment] = start_at("09:00")
    report = agent.report(assignment, "running", "so far")
    agent.exchange([report])
    agent.exchange([report])
    assert [step.state for step in Attempt.objects.get().steps] == ["running"]
    assert (latest_run().admitted, read_log(assignment.attempt_id).text) == (True, "so far")
