import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.actions.jobs import save_job
from scheduling.actions.starting import run_job, run_operation
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.engine.alerts.overdue import watch_overdue
from scheduling.engine.alerts.watch import watch_runs, watch_set_aside
from scheduling.engine.rescue import rescue
from scheduling.models import AuditEntry, Message, Pause, Plan, Project, Run, Task, Trouble
from scheduling.specs import JobSpec
from tests.alerts.support import notice_all, open_tasks, play, rule, told
from tests.support.factories import (
    ADMIN,
    make_job,
    make_jobs,
    make_operation,
    make_project,
    make_schedule,
    tick,
)

pytestmark = pytest.mark.usefixtures("agent")


@pytest.fixture
def watch_at(clock):
    def watch(*times):
        for time in times:
            clock.set(time)
            for each in (watch_runs, watch_overdue, watch_set_aside):
                each(clock.now)

    return watch


def test_with_nothing_configured_failures_join_one_task_that_recovery_closes(agent):
    job = make_job()
    play(job, agent, "succeeded", "failed", "timed_out", "lost")
    assert open_tasks() == [("warehouse/job failed", 3)]
    play(job, agent, "succeeded")
    assert Task.objects.get().resolution == f"Run {Run.objects.latest('pk').pk} succeeded."
    assert not (open_tasks() or Trouble.objects.exists() or Message.objects.exists())


def test_a_run_without_a_job_follows_the_projects_rules(agent):
    make_project(alerts=[rule("failure", task={})])
    run_operation(make_operation(), by=ADMIN)
    agent.work("failed")
    notice_all()
    assert told() == ["warehouse/load in default failed"] == [Task.objects.get().title]


def test_each_address_hears_once_of_a_trouble_and_once_of_its_end(agent):
    job = make_job(alerts=[rule("failure", "recovery"), rule("failure", "timeout")])
    play(job, agent, "succeeded", "failed", "timed_out", "succeeded", "succeeded", "failed")
    assert told() == ["failed", "has recovered", "failed"]


def test_runs_that_end_in_one_batch_are_taken_in_order(agent):
    job = make_job(alerts=[rule("failure", "recovery", task={})])
    play(job, agent, "failed")
    for state in ("succeeded", "failed", "succeeded", "failed", "failed"):
        run_job(job, by=ADMIN)
        agent.work(state)
    notice_all()
    assert told() == ["failed", "has recovered"] * 2 + ["failed"]
    assert (Task.objects.count(), open_tasks()) == (3, [("warehouse/job failed", 2)])


def test_a_cause_is_ended_before_the_count_is_added(agent):
    job = make_job(alerts=[rule("failure", failures_in_a_row=2)])
    for _ in range(2):
        run_job(job, by=ADMIN)
        agent.work("failed", reason="ValueError: no")
    notice_all()
    assert Message.objects.get().reason == "ValueError: no. That is 2 failures in a row."


def test_a_rule_can_wait_for_failures_in_a_row(agent):
    job = make_job(alerts=[rule("failure", "recovery", failures_in_a_row=3)])
    play(job, agent, "failed", "failed", "succeeded", "failed", "cancelled", "failed")
    assert told() == open_tasks() == []
    play(job, agent, "failed", "failed")
    assert Message.objects.get().reason == "The step failed. That is 3 failures in a row."


def test_a_run_that_will_be_retried_has_not_failed(agent, clock):
    job = make_job(operation=make_operation(retry={"attempts": 2, "delay": "1m"}))
    play(job, agent, "failed")
    assert open_tasks() == []
    clock.advance("1m")
    agent.work("failed")
    notice_all()
    assert open_tasks() == [("warehouse/job failed", 1)]


@pytest.mark.parametrize(
    ("event", "state"), [("timeout", "timed_out"), ("lost_agent", "lost"), ("success", "succeeded")]
)
def test_a_rule_fires_for_its_own_event_alone(agent, event, state):
    job = make_job(alerts=[rule(event)])
    play(job, agent, "failed")
    assert (told(), len(open_tasks())) == ([], 1)
    play(job, agent, state)
    assert len(told()) == 1


def test_a_jobs_rules_replace_the_projects_only_for_the_events_that_they_name(agent):
    make_project(alerts=[rule("failure", "recovery")])
    job = make_job(alerts=[{"when": "failure", "log": "info"}])
    play(job, agent, "failed", "succeeded")
    assert (told("log:info"), told()) == (["failed"], ["has recovered"])


def test_delay_fires_once_while_the_run_still_waits_and_can_escalate(tick_at, watch_at, agent):
    pager = rule(not_started_after="30m", email="pager@example.com")
    make_job(alerts=[rule(not_started_after="5m", task={}), pager])
    tick_at("09:00")
    watch_at("09:04:59")
    assert told() == []
    watch_at("09:05", "09:06")
    assert (told(), Run.objects.get().state) == (["did not start on time"], "waiting")
    assert told("email:pager@example.com") == []
    watch_at("09:30", "09:31")
    assert told("email:pager@example.com") == told() == ["did not start on time"]
    assert open_tasks() == [("warehouse/job did not start on time", 1)]
    agent.work()
    notice_all()
    assert open_tasks() == []


def test_a_run_that_a_pause_holds_is_not_late(tick_at, watch_at):
    job = make_job(alerts=[rule(not_started_after="5m", not_succeeded_by="09:15")])
    tick_at("09:00")
    switch_off(job, by=ADMIN)
    watch_at("09:30")
    assert (told(), Run.objects.get().state) == ([], "waiting")


def test_an_outage_alerts_on_missed_times_and_on_the_late_catch_up(agent, clock):
    make_job(alerts=[rule("missed", not_started_after="5m")])
    clock.set("11:20")
    agent.work()
    notice_all()
    assert told() == ["missed a due time", "did not start on time"]


def test_a_long_run_is_alerted_while_it_runs(start_at, watch_at):
    make_job(alerts=[rule(running_longer_than="10m")])
    start_at("09:00")
    watch_at("09:10")
    assert told() == []
    watch_at("09:11", "09:50")
    assert told() == ["is running longer than expected"]


def test_skips_in_a_row_are_counted(start_at):
    make_job(alerts=[rule(skips_in_a_row=2)])
    heard = []
    for time in ("09:00", "10:00", "11:00", "12:00"):
        start_at(time)
        notice_all()
        heard.append(len(told()))
    assert (heard, told()) == ([0, 0, 1, 1], ["is being skipped"])


def test_not_succeeded_by_goes_by_the_jobs_zone_and_its_days(start_at, watch_at, agent):
    schedule = make_schedule(cron="0 23 * * mon,wed", timezone="Europe/Paris")
    make_job(schedule=schedule, alerts=[rule(not_succeeded_by="06:00")])
    start_at("22:00")
    watch_at("2030-03-05 04:59")
    assert told() == []
    watch_at("05:00", "05:01")
    assert "had not succeeded by 06:00 (Europe/Paris)" in Message.objects.get().reason
    agent.finish()
    notice_all()
    watch_at("05:02", "2030-03-06 05:00")
    start_at("22:00")
    agent.finish()
    watch_at("2030-03-07 05:00")
    assert told() == ["has not succeeded in time"]


def test_a_chained_job_is_overdue_when_the_one_before_it_failed(start_at, watch_at, agent):
    first = make_job("first", cron="0 9 * * *")
    make_operation("job")
    chained = {"name": "job", "operation": "job", "after": {"operations": ["first"]}}
    spec = JobSpec.parse(chained | {"alerts": [rule(not_succeeded_by="10:00")]})
    save_job(first.project, spec, by=ADMIN)
    start_at("09:00")
    agent.finish("failed")
    watch_at("09:59")
    assert told() == []
    watch_at("10:00", "10:01")
    assert told() == ["has not succeeded in time"]
    play(first, agent, "succeeded")
    agent.work()
    notice_all()
    watch_at("10:02")
    assert not Trouble.objects.exists()


def test_a_silent_agents_run_is_alerted_with_nothing_configured(start_at, watch_at, agent, clock):
    make_job()
    start_at("09:00")
    agent.go_silent()
    clock.set("09:02")
    rescue(clock.now)
    watch_at("09:02", "09:03")
    assert open_tasks() == [("warehouse/job has lost touch with its agent", 1)]
    agent.finish()
    notice_all()
    assert open_tasks() == []


def test_a_job_that_is_set_aside_has_a_task_until_it_is_saved_again(tick_at, watch_at):
    job = make_job(alerts=[rule("failure", failures_in_a_row=5)])
    Plan.objects.update(timing_json="{")
    tick_at("09:00")
    watch_at("09:00", "09:01")
    assert (told(), len(open_tasks())) == (["has been set aside"], 1)
    save_job(job.project, job.spec, by=ADMIN, job=job)
    watch_at("09:02")
    assert open_tasks() == []


def test_unreadable_rules_still_leave_a_task(agent):
    run_job(make_job(), by=ADMIN)
    agent.work("failed")
    Project.objects.update(definition="{")
    notice_all()
    assert len(open_tasks()) == 1


def test_a_job_is_switched_off_after_failures_in_a_row_and_says_so(agent, tick_at, clock):
    job = make_job(pause_after_failures=2, alerts=[rule("failure")])
    play(job, agent, "failed", "succeeded", "failed")
    assert not Pause.objects.exists()
    play(job, agent, "failed")
    assert str(Pause.objects.get()) == "the job was switched off by Rota (2 failures in a row)"
    assert AuditEntry.objects.latest("pk").actor == "Rota"
    for said in (Message.objects.latest("pk"), Task.objects.get()):
        assert said.reason.endswith("Rota has switched the job off.")
    tick_at("09:00")
    assert Run.objects.count() == 4
    switch_on(job, by=ADMIN)
    play(job, agent, "failed")
    assert not Pause.objects.active(clock.now).exists()


@pytest.mark.parametrize("state", ["succeeded", "failed"])
def test_no_query_is_made_for_each_run(agent, clock, state):
    make_project(alerts=[rule("failure", task={})])
    counts = []
    for size, hour in ((15, 9), (150, 10)):
        make_jobs(size, make_schedule(f"at {hour}", f"0 {hour} * * *"), prefix=f"at {hour}")
        clock.set(f"{hour:02}:00")
        tick()
        agent.work(state)
        Task.objects.all().delete()
        with CaptureQueriesContext(connection) as queries:
            notice_all()
        counts.append(len(queries))
    assert counts[0] == counts[1]
