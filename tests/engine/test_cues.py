import pytest

from scheduling.actions.schedules import save_schedule
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.models import Plan
from tests.support.factories import (
    ADMIN,
    HandDrivenAgent,
    make_triggered_job,
    schedule_spec,
    tick,
)
from tests.support.history import history, latest_run, next_time

pytestmark = pytest.mark.usefixtures("agent")

AFTER_END = {"kind": "after_end", "delay": "5m"}
ON_BOOT = {"kind": "startup", "on": "boot"}


@pytest.fixture
def end_at(clock, agent):
    def end(time, state="succeeded"):
        clock.set(time)
        agent.finish(state)
        tick()

    return end


@pytest.mark.parametrize("state", ["succeeded", "failed", "cancelled"])
def test_after_end_starts_when_saved_and_counts_from_any_end(start_at, end_at, state):
    job = make_triggered_job(AFTER_END)
    assert len(start_at("08:30:01")) == 1
    assert (start_at("09:00"), next_time(job)) == ([], None)
    end_at("09:10", state)
    assert next_time(job) == "09:15"
    assert len(start_at("09:15")) == 1


def test_copies_run_side_by_side_each_on_its_own_rhythm(start_at, agent, clock):
    make_triggered_job(AFTER_END | {"copies": 3})
    first, *others = start_at("08:30:01")
    assert len(others) == 2
    clock.set("08:40")
    del agent.held[first.attempt_id]
    agent.exchange([agent.report(first)])
    assert len(start_at("08:45")) == 1
    assert len(history(state="running")) == 3


def test_a_manual_run_waits_for_all_copies_and_is_not_overtaken(start_at, agent, end_at):
    job = make_triggered_job(AFTER_END | {"copies": 2})
    first, _ = start_at("08:30:01")
    manual = run_job(job, by=ADMIN)
    del agent.held[first.attempt_id]
    agent.exchange([agent.report(first)])
    assert start_at("08:36") == []
    end_at("08:37")
    assert [each.run_id for each in agent.claim()] == [manual.pk]


def test_a_manual_run_never_moves_after_end(start_at, end_at):
    job = make_triggered_job(AFTER_END)
    start_at("08:30:01")
    end_at("08:40")
    run_job(job, by=ADMIN)
    assert len(start_at("08:41")) == 1
    end_at("08:43")
    assert next_time(job) == "08:45"


def test_after_end_counts_from_the_end_of_a_pause_that_held_it(start_at, end_at):
    job = make_triggered_job(AFTER_END)
    start_at("08:30:01")
    end_at("08:40")
    switch_off(job, by=ADMIN)
    assert start_at("08:45") == start_at("10:00") == []
    switch_on(job, by=ADMIN)
    assert (start_at("10:00"), next_time(job)) == ([], "10:05")


def test_an_edit_during_a_run_starts_no_second_one(start_at, end_at):
    job = make_triggered_job(AFTER_END)
    start_at("08:30:01")
    spec = schedule_spec("job", triggers=[AFTER_END | {"delay": "1m"}])
    save_schedule(job.project, spec, by=ADMIN, schedule=job.schedule)
    start_at("08:35")
    end_at("08:40")
    assert (history(), next_time(job)) == (["08:30 succeeded"], "08:41")


def test_after_end_stops_with_its_schedule(start_at, end_at):
    job = make_triggered_job(AFTER_END, end_date="2030-03-04")
    start_at("08:30:01")
    end_at("23:58")
    assert (start_at("2030-03-05 00:03"), next_time(job)) == ([], None)


def test_an_unreadable_after_end_job_holds_up_no_other(start_at, end_at):
    broken, sound = (make_triggered_job(AFTER_END, name=name) for name in ("broken", "sound"))
    start_at("08:30:01")
    Plan.objects.filter(job=broken).update(timing_json="{}")
    end_at("08:40")
    assert (next_time(broken), next_time(sound)) == (None, "08:45")
    assert "cannot be read" in broken.problem


def test_a_boot_trigger_fires_once_per_boot_beside_other_triggers():
    job = make_triggered_job(ON_BOOT, {"kind": "cron", "expression": "0 * * * *"})
    HandDrivenAgent().work()
    assert history() == []
    for _ in range(2):
        HandDrivenAgent(boot_id="second boot").work()
    assert history() == ["08:30 succeeded"]
    assert (latest_run().origin, next_time(job)) == ("startup", "09:00")


def test_an_unreadable_boot_job_does_not_keep_the_agent_out():
    broken, sound = (make_triggered_job(ON_BOOT, name=name) for name in ("broken", "sound"))
    Plan.objects.filter(job=broken).update(timing_json="{}")
    HandDrivenAgent(boot_id="second boot").work()
    assert (history(job=broken), history(job=sound)) == ([], ["08:30 succeeded"])
