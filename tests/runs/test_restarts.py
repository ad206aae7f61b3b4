import pytest

from scheduling.actions.restarts import Restart, failed_step, restart
from scheduling.actions.runs import Excuse, mark_succeeded
from scheduling.messages import StepResult
from scheduling.models import Mark
from scheduling.shapes import Invalid
from tests.runs.support import command, edit, end, inputs_of, order, started
from tests.runs.test_windows import SETTINGS
from tests.support.factories import ADMIN, make_operation
from tests.values.support import store

STEPS = [command("a"), command("b"), command("c"), command("tidy", always=True)]


@pytest.fixture
def failed(agent, clock):
    store("variable", "REGION", "eu")
    run = order(make_operation(steps=STEPS, data_window=True, settings=SETTINGS))
    started(agent)
    first = StepResult("a", "succeeded", outputs={"COUNT": "3"})
    end(agent, clock, "failed", a=first, b="failed", c="skipped", tidy="succeeded")
    clock.advance("2d")
    run.refresh_from_db()
    return run


def test_a_restart_has_the_same_values_business_date_and_window(agent, failed):
    store("variable", "REGION", "us")
    again = restart(failed, Restart(), by=ADMIN)
    assert inputs_of(started(agent)) == failed.settled
    assert (again.business_date, again.restart_of) == (failed.business_date, failed)
    agent.finish()
    assert Mark.objects.get().at == failed.due_at


def test_it_runs_its_own_revision_or_the_one_deployed_now(agent, failed):
    edit(failed.operation, settings=SETTINGS | {"NEW": {"default": "x"}})
    assert restart(failed, Restart(), by=ADMIN).revision.number == 1
    agent.work()
    assert restart(failed, Restart(revision="deployed"), by=ADMIN).revision.number == 2
    assert inputs_of(started(agent)).values["NEW"].text == "x"


def test_from_the_failed_step_keeps_what_earlier_ones_handed_on(agent, failed):
    assert failed_step(failed) == "b"
    done = restart(failed, Restart(start="failed"), by=ADMIN).settled.done
    assert {name: each.outputs for name, each in done.items()} == {"a": {"COUNT": "3"}}


def test_after_the_failed_step_leaves_the_mark(agent, failed):
    assert list(restart(failed, Restart(start="after"), by=ADMIN).settled.done) == ["a", "b"]
    agent.work()
    assert not Mark.objects.exists()


def test_a_step_that_was_passed_over_is_not_taken_for_the_next_failure(agent, clock, failed):
    again = restart(failed, Restart(start="after"), by=ADMIN)
    started(agent)
    end(agent, clock, "failed", a="succeeded", b="failed", c="failed", tidy="succeeded")
    again.refresh_from_db()
    assert failed_step(again) == "c"


def test_a_query_runs_again_for_the_email_that_attaches_its_rows(agent, clock):
    store("connection", "shop", "sqlite:////srv/shop.db")
    query = {"name": "query", "kind": "sql", "connection": "shop", "statements": ["SELECT 1"]}
    mail = {"name": "mail", "kind": "email", "to": ["ops@example.com"], "subject": "Rows"}
    run = order(make_operation(steps=[command("a"), query, mail | {"attach": "query"}]))
    started(agent)
    end(agent, clock, "failed", a="succeeded", query="succeeded", mail="failed")
    again = restart(run, Restart(start="failed"), by=ADMIN)
    assert list(again.settled.done) == ["a"]
    started(agent)
    end(agent, clock, "failed", a="succeeded", query="failed", mail="skipped")
    with pytest.raises(Invalid, match="attaches the rows of “query”"):
        restart(again, Restart(start="after"), by=ADMIN)


def test_a_restart_that_cannot_work_is_refused(agent, failed):
    edit(failed.operation, steps=[command("other")])
    with pytest.raises(Invalid, match="has no step “b”"):
        restart(failed, Restart(start="failed", revision="deployed"), by=ADMIN)
    live = restart(failed, Restart(), by=ADMIN)
    with pytest.raises(Invalid, match="has not ended"):
        restart(live, Restart(), by=ADMIN)
    agent.work()
    with pytest.raises(Invalid, match="No step of run"):
        restart(live, Restart(start="failed"), by=ADMIN)


def test_a_failed_run_is_marked_as_succeeded_once_and_with_a_reason(failed):
    with pytest.raises(Invalid, match="reason"):
        Excuse.parse({"reason": "  "})
    mark_succeeded(failed, Excuse(reason="Loaded by hand."), by=ADMIN)
    failed.refresh_from_db()
    assert (failed.state, failed.attempts.get().state) == ("succeeded", "failed")
    assert failed.reason.endswith(": Loaded by hand.")
    with pytest.raises(Invalid, match="Only a run that failed"):
        mark_succeeded(failed, Excuse(reason="again"), by=ADMIN)
