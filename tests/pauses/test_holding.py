import pytest

from scheduling.actions import Actor, Denied
from scheduling.actions.change import Change
from scheduling.actions.starting import draft_job_run, run_job, start
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.engine.queues import QueueKey, queues_for
from scheduling.models import Organisation, Pause, Queue, User
from tests.engine.test_query_counts import queries_of
from tests.pauses.support import at
from tests.support.factories import ADMIN, make_job, make_jobs, make_schedule, make_triggered_job
from tests.support.history import history, latest_run

pytestmark = pytest.mark.usefixtures("agent")


def test_the_latest_held_run_starts_at_the_end_with_its_own_due_time(tick_at, start_at):
    switch_off(make_job(), by=ADMIN, hold=True, until=at("11:30"))
    tick_at("09:00", "10:00")
    assert start_at("11:00") == []
    assert history() == ["09:00 skipped", "10:00 skipped", "11:00 waiting"]
    assert latest_run(state="skipped").reason_code == "superseded"
    assert [run.due_at for run in start_at("11:30")] == [at("11:00")]


def test_a_held_run_outlasts_days_without_a_scheduler_or_an_agent(tick_at, agent):
    switch_off(make_job(cron="0 9 4 * *", missed="none"), by=ADMIN, hold=True, until=at("10:00"))
    agent.stop()
    tick_at("2030-03-08 12:00", "2030-03-09 12:00")
    assert history(origin="held") == history() == ["09:00 waiting"]


def test_a_pause_that_skips_wins_over_one_that_holds(tick_at, clock):
    job = make_job()
    switch_off(job.project, by=ADMIN, hold=True, until=at("11:30"))
    clock.set("09:30")
    switch_off(job, by=ADMIN, until=at("11:15"))
    tick_at("11:30")
    assert history() == ["09:00 waiting"]


def test_an_after_end_job_is_held_once_and_then_goes_on(tick_at, agent, clock):
    job = make_triggered_job({"kind": "after_end", "delay": "10m"})
    switch_off(job, by=ADMIN, hold=True, until=at("10:00"))
    tick_at("08:31", "09:30", "10:00")
    agent.work()
    tick_at("10:10")
    assert history() == ["08:30 succeeded", "10:10 waiting"]


def test_waiting_runs_are_cancelled_only_by_choice_and_running_ones_go_on(start_at, tick_at):
    busy = make_job("busy")
    start_at("09:00")
    run_job(busy, by=ADMIN)
    assert switch_off(busy.project, by=ADMIN) == 0
    assert switch_off(busy.project, by=ADMIN, cancel=True) == 1
    assert history() == ["09:00 running", "09:00 cancelled"]


@pytest.mark.parametrize("scope", ["environment", "group", "queue", "everything"])
def test_a_wide_pause_stops_its_jobs_and_leaves_their_toggles(start_at, tick_at, clock, scope):
    job, off = make_job(queue="line"), make_job("off", queue="line")
    switch_off(off, by=ADMIN)
    tick_at("09:00")
    target = {
        "environment": job.environment,
        "group": job.environment.agent_group,
        "queue": Queue.objects.get(),
        "everything": Organisation.get(),
    }[scope]
    switch_off(target, by=ADMIN)
    assert start_at("10:00") == []
    clock.set("10:30")
    switch_on(target, by=ADMIN)
    assert len(start_at("10:30")) == 1
    tick_at("11:00")
    assert history() == ["09:00 running", "11:00 skipped"]
    assert history(job=off) == []


def test_a_queues_pause_leaves_other_queues_alone(tick_at):
    job, other = make_job(queue="line"), make_job("other", queue="other")
    [queue] = queues_for([QueueKey("line", job.project_id, job.environment_id)]).values()
    switch_off(queue, by=ADMIN)
    tick_at("09:00")
    assert history() == history(job=other) == ["09:00 waiting"]


def test_in_a_freeze_only_an_administrator_starts_a_run(start_at, clock):
    job = make_job()
    change = Change(Actor(User.objects.create_user("bo"), via="page"), clock.now)
    switch_off(Organisation.get(), by=ADMIN, reason="year end")
    with pytest.raises(Denied, match="year end"):
        start(change, draft_job_run(job, None, clock.now))
    run_job(job, by=ADMIN)
    assert len(start_at("08:31")) == 1


def test_holding_many_jobs_is_one_row_and_as_many_queries_as_holding_few(tick_at):
    schedule = make_schedule()
    make_jobs(5, schedule, "few")
    switch_off(schedule.project, by=ADMIN, hold=True)
    tick_at("08:31")
    few = queries_of(lambda: tick_at("09:00"))
    make_jobs(300, schedule, "many")
    assert queries_of(lambda: tick_at("10:00")) == few
    assert (Pause.objects.count(), len(history(state="waiting"))) == (1, 305)
