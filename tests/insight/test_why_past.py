import pytest

from scheduling import clock, why
from scheduling.actions.single_times import move_time
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.engine.prune import prune
from scheduling.models import Job
from tests.deployment.support import edit_job, go_back, make_environment, release, retime
from tests.groups.support import make_group
from tests.insight.support import job_on_business_days
from tests.pauses.support import at, make_window
from tests.support.factories import ADMIN, make_job, make_schedule, make_triggered_job, tick


def ask(job, text):
    job = Job.objects.get(pk=job.pk)
    text = text if "-" in text else f"2030-03-04T{text}"
    return why.explain(job, why.Period.read(text, why.zone_of(job)), clock.now())


def codes(job, text):
    return [finding.code for finding in ask(job, text)]


def test_a_time_with_a_run_gives_the_run_and_its_reason(agent, clock):
    job = make_job()
    clock.set("09:00:20")
    agent.work("failed", reason="The disk is full.")
    [finding] = ask(job, "09:00")
    assert (finding.code, finding.run_id) == ("failed", job.runs.get().pk)
    assert "started 20s later" in finding.text
    assert "The disk is full." in finding.text


def test_a_time_inside_a_missed_span_gives_the_record_that_covers_it(agent, clock):
    job = make_job()
    clock.set("13:30")
    tick()
    [finding] = ask(job, "11:00")
    assert finding.run_id == job.runs.get(state="missed").pk
    assert "no scheduler was at work for 4 due times" in finding.text
    assert codes(job, "11:30") == ["not_due"]


def test_a_pause_that_has_ended_still_accounts_for_its_times(agent, clock):
    job = make_job()
    switch_off(job.project, by=ADMIN, reason="Stocktaking")
    clock.set("11:30")
    switch_on(job.project, by=ADMIN)
    tick()
    [finding] = ask(job, "10:00")
    assert finding.title == "Skipped by a pause"
    assert f"The project was switched off by {ADMIN.name}" in finding.text
    assert "Stocktaking" in finding.text
    assert codes(job, "2030-03-04") == ["not_yet", "paused", "planned"]
    assert "Due 3 times" in ask(job, "2030-03-04")[1].text


def test_a_window_is_named(agent, clock):
    job = make_job()
    make_window(job.project, due="skip")
    clock.set("11:10")
    tick()
    assert "The maintenance window “patching”" in ask(job, "10:00")[0].text


def test_a_pause_is_judged_by_the_group_that_the_job_was_in_then(agent, clock):
    group = make_group()
    job = make_job(agent_group="etl")
    switch_off(group, by=ADMIN)
    clock.set("09:30")
    edit_job(job, agent_group="built-in")
    assert (codes(job, "09:00"), codes(job, "10:00")) == (["paused"], ["planned"])


def test_a_skip_and_a_move_say_who_made_them(agent, clock):
    job = make_job()
    move_time(job, at("09:00"), None, by=ADMIN, reason="Not today")
    move_time(job, at("10:00"), at("10:20"), by=ADMIN)
    clock.set("10:20")
    agent.work()
    assert f"was skipped by {ADMIN.name} (Not today)" in ask(job, "09:00")[0].text
    assert "was moved to Mon 4 Mar 2030 10:20 UTC" in ask(job, "10:00")[0].text
    assert codes(job, "10:20") == ["succeeded"]


@pytest.mark.parametrize("text", ["2030-07-04", "2030-07-04T18:00", "2030-07-04T22:00Z"])
def test_a_holiday_is_named(clock, text):
    job = job_on_business_days()
    clock.set("2030-07-08 09:00")
    [finding] = ask(job, text)
    assert finding.title == "Holiday: Independence Day"
    assert "The time after: Fri 5 Jul 2030 18:00 EDT" in finding.text
    assert codes(job, "2030-07-06") == ["closed_day"]


def test_a_holiday_is_blamed_only_if_the_job_would_have_been_due(clock):
    job = job_on_business_days(kind="monthly", days=[25], shift="after")
    clock.set("2031-01-02 09:00")
    assert codes(job, "2030-07-04") == ["not_due"]
    assert "Moved from 25 December 2030 (Christmas Day)" in ask(job, "2030-12-25")[0].text


def test_the_plan_in_force_then_decides(agent, clock):
    job = make_job()
    clock.set("09:00")
    agent.work()
    clock.set("09:10")
    retime(job.schedule, "5,45 * * * *")
    clock.set("10:10")
    answers = [codes(job, time) for time in ("08:00", "08:45", "09:05", "09:45", "10:00")]
    assert answers == [["not_yet"], ["not_due"], ["not_due"], ["no_scheduler"], ["not_due"]]


def test_a_time_outside_the_schedules_dates_says_which_end(clock):
    job = make_job(schedule=make_schedule(start_date="2030-03-06", end_date="2030-03-07"))
    clock.set("2030-03-20 09:00")
    assert codes(job, "2030-03-05T09:00") == ["before_start"]
    assert codes(job, "2030-03-08T09:00") == ["after_end"]


def test_a_job_that_was_rolled_back_had_no_times_until_it_was_deployed_again(clock):
    production = make_environment()
    make_job("other", environment="production")
    release(production)
    job = make_job(environment="production")
    assert codes(job, "08:00") == ["not_deployed"]
    release(production)
    clock.set("09:30")
    go_back(production)
    clock.set("11:30")
    release(production)
    answers = [codes(job, time) for time in ("08:00", "09:00", "10:00", "12:00")]
    assert answers == [["not_yet"], ["waiting"], ["undeployed"], ["planned"]]


def test_pruned_history_is_not_mistaken_for_a_missed_time(agent, clock):
    job = make_job(cron="0 9 4,5 3 *")
    for day in ("2030-03-04", "2030-03-05"):
        clock.set(f"{day} 09:00")
        agent.work()
    clock.advance("100d")
    prune(clock.now)
    assert (codes(job, "09:00"), codes(job, "2030-03-05")) == (["pruned"], ["succeeded"])


def test_a_time_at_which_it_was_still_running_gives_that_run(agent, clock):
    job = make_job()
    clock.set("09:00")
    tick()
    agent.claim()
    clock.set("09:40")
    assert codes(job, "09:30") == ["not_due", "running"]


def test_a_day_of_a_dense_job_is_cut_short_and_says_so():
    job = make_triggered_job({"kind": "interval", "every": "1s"})
    planned, more = ask(job, "2030-03-05")
    assert ("Due 50 times" in planned.text, more.see_at) == (True, at("2030-03-05 00:00:50"))
