import pytest

from scheduling.actions.calendars import save_calendar
from scheduling.engine.replan import follow_installed_rules, refresh
from scheduling.engine.sql import engine_lock
from scheduling.models import AgentGroup, Job, Organisation, Plan
from scheduling.specs import CalendarSpec
from tests.support.factories import ADMIN, make_job, make_project, make_schedule
from tests.support.history import history, next_time

pytestmark = pytest.mark.usefixtures("agent")


def test_the_zone_is_the_organisations_then_the_schedules_then_the_groups(clock):
    AgentGroup.objects.update(timezone="Europe/Berlin")
    own = make_job("own", "0 12 * * *")
    inherited = make_job("inherited", schedule=make_schedule("noon", "0 12 * * *", timezone=None))

    def times_with_override(zone):
        Organisation.objects.update(timezone=zone)
        with engine_lock():
            refresh(Job.objects.all(), clock.now)
        return [(next_time(job), job.plan.zone_source) for job in (own, inherited)]

    assert times_with_override("America/New_York") == [("17:00", "organisation")] * 2
    assert times_with_override("") == [("12:00", "schedule"), ("11:00", "agent_group")]


def test_closing_a_day_replans_the_jobs_that_follow_the_calendar():
    project = make_project()
    calendar = save_calendar(project, CalendarSpec.parse({"name": "office"}), by=ADMIN)
    schedule = make_schedule("daily", "0 9 * * *", calendar="office", skip_closed_days=True)
    job = make_job(schedule=schedule)
    closed = CalendarSpec.parse({"name": "office", "holidays": ["2030-03-04"]})
    save_calendar(project, closed, by=ADMIN, calendar=calendar)
    assert next_time(job, "%d %H:%M") == "05 09:00"


def test_new_zone_data_replans_every_job_once(clock):
    job = make_job()
    Job.objects.update(next_due_at=clock.now.replace(hour=10))  # as older rules had it
    Organisation.objects.update(rules_version="older")
    follow_installed_rules(clock.now)
    follow_installed_rules(clock.now)
    assert (next_time(job), Plan.objects.count()) == ("09:00", 2)


def test_the_clock_going_back_repeats_no_time(tick_at, agent):
    make_job()
    for time in ("09:00", "08:30", "09:00", "10:00"):
        tick_at(time)
        agent.work()
    assert history() == ["09:00 succeeded", "10:00 succeeded"]


def test_the_runs_are_the_previewed_times_across_a_clock_change(clock, agent):
    clock.set("2030-03-29 12:00")
    job = make_job(schedule=make_schedule("night", "30 2 * * *", timezone="Europe/Berlin"))
    previewed = job.timing.occurrences(clock.now)
    for _ in range(4):
        job.refresh_from_db()
        clock.now = job.next_due_at
        assert clock.now == next(previewed).at
        agent.work()
    assert history(state="succeeded") == [
        f"{time} succeeded" for time in ("01:30", "01:00", "00:30", "00:30")
    ]
