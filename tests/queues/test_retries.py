from datetime import timedelta

import pytest

from scheduling.actions.runs import cancel
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.engine.outlook import outlook
from scheduling.engine.rescue import rescue
from scheduling.messages import StepResult
from scheduling.shapes import Invalid
from tests.queues.support import RETRY, again, ask, end_run, run
from tests.runs.support import command, end, inputs_of, started
from tests.support.factories import ADMIN, HandDrivenAgent, make_job, make_operation, tick
from tests.support.history import history

STEPS = [command("a"), command("b"), command("c"), command("tidy", always=True)]


def test_delays_grow_to_their_limit_and_the_last_failure_ends_the_run(start, agent, clock):
    pk = ask("load", retry={"attempts": 4, "delay": "1m", "backoff": 3, "max_delay": "5m"})
    began = clock.now
    start()
    for minutes in (1, 3, 5):
        end_run(agent, pk, "failed")
        assert (run(pk).state, run(pk).finished_at) == ("waiting", None)
        assert outlook(clock.now, clock.now).seconds_to_next == minutes * 60
        clock.advance(timedelta(minutes=minutes, seconds=-1))
        assert start() == []
        clock.advance("1s")
        assert start() == [pk]
    end_run(agent, pk, "timed_out")
    assert (run(pk).state, run(pk).started_at) == ("timed_out", began)
    attempts = run(pk).attempts.order_by("number").values_list("state", "reason")
    assert list(attempts) == [*[("failed", "It broke.")] * 3, ("timed_out", "")]


@pytest.mark.parametrize(("where", "done"), [("failed", {"a": {"ROWS": "7"}}), ("whole", {})])
def test_an_attempt_resumes_at_the_failed_step_unless_whole(agent, clock, where, done):
    pk = ask("load", steps=STEPS, retry=RETRY | {"start": where})
    started(agent)
    first = StepResult("a", "succeeded", outputs={"ROWS": "7"})
    end(agent, clock, "failed", a=first, b="failed", c="skipped", tidy="succeeded")
    clock.advance("1m")
    assert {name: d.outputs for name, d in inputs_of(started(agent)).done.items()} == done
    assert run(pk).settled.done == {}


def test_it_keeps_its_place_in_its_queue_and_against_overlap(start, agent, clock):
    operation = make_operation(queue="q", retry=RETRY)
    pk, _, _ = again(operation), again(operation), ask("urgent", queue="q")
    agent.work("failed")
    ask("more urgent", queue="q", priority="high")
    assert start() == []
    clock.advance("1m")
    assert start() == [pk]


def test_a_requeued_run_goes_to_the_back(start, agent, clock):
    pk, second, third = (ask(name, queue="q", retry=RETRY | {"requeue": True}) for name in "abc")
    agent.work("failed")
    assert start() == [second]
    clock.advance("1m")
    end_run(agent, second)
    assert start() == [third]
    end_run(agent, third)
    assert start() == [pk]


def test_a_requeued_scheduled_run_is_never_skipped(start, agent, clock):
    make_job(operation=make_operation(retry=RETRY | {"requeue": True, "delay": "90m"}))
    clock.set("09:00")
    agent.work("failed")
    for time in ("10:00", "10:30"):
        clock.set(time)
        start()
    assert history() == ["09:00 waiting", "10:00 running"]


def test_cancelling_in_the_delay_ends_it_and_frees_its_place(start, agent, clock):
    pk, behind = ask("a", queue="q", retry=RETRY), ask("b", queue="q")
    agent.work("failed", reason="It broke.")
    assert run(pk).reason == "It broke. Attempt 2 of 3 follows after 1m."
    cancel(run(pk), by=ADMIN)
    clock.advance("1m")
    assert start() == [behind]
    assert (run(pk).state, run(pk).reason) == ("cancelled", f"Cancelled by {ADMIN.name}.")


def test_a_toggle_holds_the_next_attempt(start, agent, clock):
    job = make_job(operation=make_operation(retry=RETRY))
    clock.set("09:00")
    agent.work("failed")
    switch_off(job, by=ADMIN)
    clock.advance("1m")
    assert start() == []
    switch_on(job, by=ADMIN)
    assert len(start()) == 1


def test_a_run_between_attempts_is_not_missed_for_want_of_an_agent(agent, clock):
    make_job(operation=make_operation(retry=RETRY))
    clock.set("09:00")
    agent.work("failed")
    agent.stop()
    clock.set("10:00")
    tick()
    assert started(HandDrivenAgent()).attempt_number == 2


@pytest.mark.parametrize(("lost", "state"), [(False, "lost"), (True, "waiting")])
def test_an_operation_may_give_up_sooner_and_opt_to_retry_the_lost(
    start, agent, clock, lost, state
):
    pk, patient = ask("load", lost_after="5m", retry=RETRY | {"lost": lost}), ask("patient")
    start()
    agent.go_silent()
    clock.advance("299s")
    rescue(clock.now)
    assert run(pk).state == "running"
    clock.advance("1s")
    rescue(clock.now)
    assert (run(pk).state, run(patient).state) == (state, "running")


@pytest.mark.parametrize(
    "fields",
    [
        {"lost_after": "10s"},
        {"retry": {"attempts": 0}},
        {"retry": RETRY | {"backoff": "nan"}},
        {"queue": "a/b"},
    ],
)
def test_senseless_policies_are_refused(db, fields):
    with pytest.raises(Invalid) as error:
        make_operation(**fields)
    assert error.value.problems[0].path[0] in fields
