import pytest

from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.models import Run
from tests.support.factories import ADMIN, HandDrivenAgent, make_job
from tests.support.history import history, latest_run, next_time

pytestmark = pytest.mark.usefixtures("agent")


@pytest.mark.parametrize(("time", "origin"), [("09:00:59", "scheduled"), ("09:01", "catch_up")])
def test_a_time_is_caught_up_once_it_is_a_minute_old(tick_at, time, origin):
    make_job()
    tick_at(time)
    assert Run.objects.get().origin == origin


def test_after_an_outage_the_latest_time_runs_and_one_record_covers_the_rest(tick_at):
    job = make_job()
    tick_at("12:30")
    assert history() == ["09:00 missed", "12:00 waiting"]
    assert latest_run(state="missed").reason == (
        "Missed: no scheduler was at work for 3 due times, "
        "from 2030-03-04 09:00:00 to 2030-03-04 11:00:00 (UTC)."
    )
    assert next_time(job) == "13:00"


def test_a_time_that_is_a_day_old_does_not_run(tick_at):
    make_job(cron="0 9 * * 1")
    tick_at("2030-03-05 09:00")
    assert history() == ["09:00 missed"]


def test_a_years_outage_is_one_record_with_its_exact_span(tick_at):
    make_job(cron="* * * * *")
    tick_at("2031-03-04 09:00")
    assert history() == ["08:31 missed", "09:00 waiting"]
    record = latest_run(state="missed")
    assert f"{record.missed_until:%Y %H:%M}" == "2031 08:59"
    assert "more than 100" in record.reason


def test_times_that_a_pause_covered_are_not_counted_as_missed(tick_at, clock):
    job = make_job()
    clock.set("09:30")
    switch_off(job, by=ADMIN)
    clock.set("11:30")
    switch_on(job, by=ADMIN)
    tick_at("13:30")
    assert history() == ["09:00 missed", "13:00 waiting"]
    assert latest_run(state="missed").missed_count == 2


def test_a_catch_up_run_waits_its_turn(start_at, agent):
    make_job()
    start_at("09:00")
    start_at("10:30")
    agent.finish()
    start_at("10:31")
    assert history() == ["09:00 succeeded", "10:00 running"]


def test_with_no_agent_one_record_grows_and_the_latest_run_waits(tick_at, agent):
    make_job()
    agent.stop()
    tick_at("09:00", "10:00", "11:00", "12:00", "12:05")
    assert history() == ["09:00 missed", "12:00 waiting"]
    record = latest_run(state="missed")
    assert (record.reason_code, record.missed_count, record.missed_until.hour) == (
        "no_agent",
        3,
        11,
    )
    assert latest_run().reason == "Waiting: no agent of its group is online and can run jobs."
    HandDrivenAgent().work()
    assert history() == ["09:00 missed", "12:00 succeeded"]


def test_a_second_outage_gets_a_record_of_its_own(tick_at, agent):
    make_job()
    agent.stop()
    tick_at("09:00", "10:00")
    returned = HandDrivenAgent()
    returned.work()
    returned.stop()
    tick_at("11:00", "12:00")
    assert history() == ["09:00 missed", "10:00 succeeded", "11:00 missed", "12:00 waiting"]


def test_a_day_without_an_agent_drops_scheduled_runs_but_not_manual_ones(tick_at, agent):
    run_job(make_job(cron="0 9 * * 1"), by=ADMIN)
    agent.stop()
    tick_at("09:00", "2030-03-05 09:00")
    assert history() == ["08:30 waiting", "09:00 missed"]
