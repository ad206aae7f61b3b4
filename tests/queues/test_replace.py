from scheduling.actions.starting import run_job
from tests.queues.support import RETRY, again, end_run, run
from tests.support.factories import ADMIN, make_job, make_operation, tick
from tests.support.history import history


def test_the_new_run_starts_only_once_the_old_one_has_stopped(start, agent, clock):
    make_job(operation=make_operation(overlap="replace"))
    clock.set("09:00")
    [old] = start()
    clock.set("10:00")
    assert start() == []
    assert list(agent.exchange().stop.values()) == [f"Cancelled: run {old + 1} replaced it."]
    assert start() == []
    end_run(agent, old, "cancelled")
    assert start() == [old + 1]


def test_of_several_new_runs_only_the_newest_starts(start, agent):
    operation = make_operation(overlap="replace")
    old = again(operation)
    start()
    passed_over, newest = again(operation), again(operation)
    tick()
    assert run(passed_over).reason == f"Cancelled: run {newest} replaced it."
    end_run(agent, old, "cancelled")
    assert start() == [newest]


def test_a_run_that_fails_as_it_is_replaced_is_not_retried(start, agent):
    operation = make_operation(overlap="replace", retry=RETRY)
    old = again(operation)
    start()
    new = again(operation)
    tick()
    end_run(agent, old, "failed")
    assert (start(), run(old).state) == ([new], "failed")


def test_a_run_between_attempts_is_replaced_at_once(start, agent):
    operation = make_operation(overlap="replace", retry=RETRY)
    old = again(operation)
    agent.work("failed")
    new = again(operation)
    tick()
    assert (start(), run(old).state, run(old).retry_at) == ([new], "cancelled", None)


def test_a_catch_up_replaces_nothing(start, agent, clock):
    run_job(make_job(operation=make_operation(overlap="replace")), by=ADMIN)
    start()
    clock.set("09:05")
    start()
    assert agent.exchange().stop == {}
    assert history() == ["08:30 running", "09:00 waiting"]
