from datetime import timedelta

import pytest

from scheduling.actions.jobs import delete_jobs, save_job
from scheduling.actions.schedules import save_schedule
from scheduling.engine import plan as plan_pass
from scheduling.engine.due_jobs import next_due_at
from scheduling.engine.plan import plan
from scheduling.models import Job, Plan, Run
from scheduling.specs import JobSpec
from tests.support.factories import ADMIN, make_job, make_operation, schedule_spec, tick
from tests.support.history import history

pytestmark = pytest.mark.usefixtures("agent")


def reschedule(job, cron):
    spec = schedule_spec(job.schedule.name, cron)
    save_schedule(job.project, spec, by=ADMIN, schedule=job.schedule)
    job.refresh_from_db()


def test_a_job_gets_its_run_at_its_time_and_not_before(clock):
    job = make_job()
    clock.set("08:59:59.999")
    tick()
    assert history() == []
    clock.set("09:00")
    tick()
    assert history() == ["09:00 waiting"]
    job.refresh_from_db()
    assert (job.last_due_at, job.next_due_at) == (clock.now, clock.now + timedelta(hours=1))
    assert next_due_at() == job.next_due_at


def test_a_repeated_tick_creates_no_second_run(clock):
    make_job()
    clock.set("09:00")
    tick()
    tick()
    assert history() == ["09:00 waiting"]


def test_the_unique_key_refuses_a_due_time_that_is_offered_again(clock):
    make_job()
    clock.set("09:00")
    tick()
    Job.objects.update(next_due_at=clock.now)
    tick()
    assert history() == ["09:00 waiting"]


def test_an_edit_made_while_a_pass_is_thinking_wins_whole(clock, monkeypatch):
    job = make_job()
    clock.set("09:00")
    settle = plan_pass.settle

    def edit_meanwhile(*arguments):
        monkeypatch.setattr(plan_pass, "settle", settle)
        reschedule(job, "15 * * * *")
        return settle(*arguments)

    monkeypatch.setattr(plan_pass, "settle", edit_meanwhile)
    plan(clock.now)
    job.refresh_from_db()
    assert history() == ["09:00 waiting"]
    assert f"{job.next_due_at:%H:%M}" == "09:15"


def test_an_edit_never_fires_a_time_in_the_past(clock):
    job = make_job()
    clock.set("08:50")
    reschedule(job, "45 * * * *")
    tick()
    assert history() == []
    assert f"{job.next_due_at:%H:%M}" == "09:45"


def test_an_edit_first_records_overdue_times_under_the_old_definition(clock):
    job = make_job(arguments=["old"])
    other = make_operation("other")
    clock.set("11:10")
    spec = JobSpec.take(job.spec, operation=other.name, arguments=("new",))
    save_job(job.project, spec, by=ADMIN, job=job)
    assert history() == ["09:00 missed", "11:00 waiting"]
    assert {(run.operation, run.request) for run in Run.objects.all()} == {
        (job.operation, '{"arguments":["old"]}')
    }


def test_the_next_time_stays_after_the_last_when_the_clock_goes_back(clock):
    job = make_job()
    clock.set("09:00")
    tick()
    clock.set("08:10")
    reschedule(job, "0,30 * * * *")
    assert f"{job.next_due_at:%H:%M}" == "09:30"


def test_a_deleted_job_fires_no_more_and_its_waiting_run_is_cancelled(clock):
    job = make_job()
    clock.set("09:00")
    delete_jobs([job.pk], by=ADMIN)
    clock.set("10:00")
    tick()
    assert history() == ["09:00 cancelled"]
    assert "deleted its job" in Run.objects.get().reason


def test_an_unreadable_schedule_sets_its_job_aside_and_holds_up_no_other(clock):
    broken, sound = make_job("broken"), make_job("sound")
    Plan.objects.filter(job=broken).update(timing_json='{"triggers": 3}')
    clock.set("09:00")
    tick()
    broken.refresh_from_db()
    assert [run.job for run in Run.objects.all()] == [sound]
    assert "cannot be read" in broken.problem

    clock.set("09:30")
    save_job(broken.project, broken.spec, by=ADMIN, job=broken)
    broken.refresh_from_db()
    assert (broken.problem, f"{broken.next_due_at:%H:%M}") == ("", "10:00")
