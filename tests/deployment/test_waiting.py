"""What edits do, and do not do, where deployment is by hand."""

import pytest

from scheduling.actions.calendars import save_calendar
from scheduling.actions.jobs import delete_jobs
from scheduling.actions.schedules import delete_schedule
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.actions.values import delete_value
from scheduling.shapes import Invalid
from scheduling.specs import CalendarSpec
from tests.deployment.support import edit_job, go_back, release, retime, revise, waiting
from tests.support.factories import (
    ADMIN,
    make_job,
    make_operation,
    make_project,
    make_schedule,
    tick,
)
from tests.support.history import history, latest_run, next_time
from tests.values.support import store


def test_a_job_that_is_not_deployed_does_not_run(production, clock):
    job = make_job(environment="production")
    clock.set("09:00")
    tick()
    assert history() == []
    with pytest.raises(Invalid, match="not deployed in production"):
        run_job(job, by=ADMIN)


def test_edits_wait_while_what_was_deployed_runs_as_it_was(job, production, clock, agent):
    revise(job.operation, profiles={"light": {}})
    retime(job.schedule, "45 * * * *")
    edit_job(job, arguments=["--full"], profile="light")
    clock.set("09:00")
    agent.work()
    run = latest_run()
    assert (run.revision.number, run.request) == (1, "{}")
    release(production)
    clock.set("09:45")
    agent.work()
    run = latest_run()
    assert (run.revision.number, "--full" in run.request) == (2, True)
    assert history() == ["09:00 succeeded", "09:45 succeeded"]
    assert waiting(production).changes == []


def test_toggles_act_at_once_and_go_by_the_schedule_in_force(job, clock, agent):
    deployed, saved = job.schedule, make_schedule("other")
    edit_job(job, schedule="other")
    switch_off(saved, by=ADMIN)
    clock.set("09:00")
    agent.work()
    switch_off(deployed, by=ADMIN)
    clock.set("10:00")
    agent.work()
    assert history() == ["09:00 succeeded"]


def test_a_job_keeps_its_deployed_times_when_their_schedule_is_deleted(job, production):
    deployed = job.schedule
    edit_job(job, schedule=make_schedule("other", "45 * * * *").name)
    delete_schedule(deployed, by=ADMIN)
    assert next_time(job) == "09:00"
    release(production)
    assert next_time(job) == "08:45"


def test_a_query_whose_connection_has_gone_is_not_rolled_back_to(production):
    connection = store("connection", "bank", "sqlite:////srv/bank.db")
    asked = make_schedule(triggers=[{"kind": "sql", "connection": "bank", "query": "SELECT 1"}])
    job = make_job(schedule=asked, environment="production")
    release(production)
    retime(asked, "45 * * * *")
    release(production)
    delete_value(connection, by=ADMIN)
    with pytest.raises(Invalid, match="the connection “bank” has no URL"):
        go_back(production)
    assert next_time(job) == "08:45"


@pytest.mark.parametrize("move", [{"operation": "other"}, {"environment": "default"}])
def test_a_deployed_job_cannot_be_moved(job, move):
    make_operation("other")
    with pytest.raises(Invalid, match=r"deployed in production, so its .* cannot change"):
        edit_job(job, **move)


def test_a_job_that_moves_in_stops_until_it_is_deployed(production, clock, agent):
    job = make_job()
    clock.set("09:00")
    job = edit_job(job, environment="production")
    assert (job.plan, job.next_due_at, latest_run().environment.name) == (None, None, "default")
    release(production)
    clock.set("10:00")
    agent.work()
    assert history(environment=production) == ["10:00 succeeded"]


def test_deleting_a_job_acts_at_once(job, production, clock):
    delete_jobs([job.pk], by=ADMIN)
    clock.set("09:00")
    tick()
    assert (history(), waiting(production).changes) == ([], [])


def test_a_calendars_days_act_at_once_and_deploy_nothing_else(production):
    calendar = save_calendar(make_project(), CalendarSpec.parse({"name": "days"}), by=ADMIN)
    schedule = make_schedule("daily", "0 9 * * *", calendar="days", skip_closed_days=True)
    job = make_job(schedule=schedule, environment="production")
    release(production)
    closed = CalendarSpec.parse({"name": "days", "holidays": ["2030-03-04"]})
    save_calendar(job.project, closed, by=ADMIN, calendar=calendar)
    assert (next_time(job, "%d %H:%M"), waiting(production).changes) == ("05 09:00", [])
    retime(schedule, "0 17 * * *")
    save_calendar(job.project, CalendarSpec.parse({"name": "days"}), by=ADMIN, calendar=calendar)
    assert next_time(job, "%d %H:%M") == "04 09:00"
