from datetime import timedelta

from scheduling.forecast.demand import demand
from scheduling.forecast.play import Play
from scheduling.forecast.workload import read_workload
from scheduling.models import Role
from tests.access.support import member, visiting
from tests.insight.support import job_taking
from tests.pages.html import Page
from tests.pauses.support import at
from tests.support.factories import (
    make_job,
    make_jobs,
    make_project,
    make_schedule,
    make_triggered_job,
)


def test_late_and_skipped_runs_are_named_with_their_cause(agent, visitor):
    job_taking(14, "first", queue="db")
    job_taking(1, "second", queue="db")
    job_taking(90, "slow", "0 12,13 * * *")
    page = visitor.open("/forecast/")
    late, skipped = (row.text for row in page.find("troubles").all("li"))
    assert late.startswith("Latesecond")
    assert "queue “db” behind a run of “first”. It waits up to 14 minutes." in late
    assert "Its previous run will still be under way" in skipped
    assert "13:00 UTC and 6 more" in skipped
    assert page.find("reach") is None


def test_demand_counts_what_runs_and_what_waits_for_a_slot(agent, clock):
    for n in range(6):
        job_taking(15, f"job {n}")
    play = Play(read_workload(clock.now), clock.now, at("10:00"))
    [pool] = play.pools.values()
    assert demand(pool, play.start, play.horizon, 3) == [(0, 0), (6, 4), (0, 0)]


def test_with_no_agent_nothing_can_start(visitor):
    make_job()
    assert "No agent of “built-in”" in visitor.open("/forecast/").text_of("troubles")


def test_dense_work_is_played_only_so_far_and_the_page_says_so(agent, visitor):
    make_triggered_job({"kind": "interval", "every": "1s"})
    assert "too many runs to play a whole week" in visitor.open("/forecast/").text_of("reach")


def test_unseen_projects_count_as_demand_and_are_never_named(agent):
    hidden = make_project("hidden")
    job_taking(14, "secret load", project=hidden, queue="shared/db")
    job_taking(90, "secret sweep", "0 * * * *", project=hidden)
    job_taking(1, "ours", queue="shared/db")
    answer = visiting(member(Role.VIEWER)).client.get("/forecast/")
    assert "behind another run. It waits up to 14 minutes" in Page(answer).text_of("troubles")
    assert "secret" not in answer.text
    assert "peak of 2" in answer.text


def test_the_forecast_makes_no_query_for_each_job(agent, visitor):
    schedule, counts = make_schedule(cron="0 9 * * *"), []
    job_taking(90, "slow", "0 * * * *")
    for prefix, count in (("few", 2), ("many", 120)):
        make_jobs(count, schedule, prefix)
        counts.append(len(visitor.queries("/forecast/")))
    assert counts[0] == counts[1]


def advice(visitor, url, typed=None):
    return visitor.preview(url, typed, show="advice").text


def test_the_editor_says_how_long_a_job_would_wait_and_what_is_free(agent, visitor):
    job_taking(14, "first", "0 2 * * *", queue="db")
    job_taking(25, "later", "14 2 * * *", queue="db")
    job = job_taking(1, "mine", "0 2 * * *")
    url = f"/jobs/{job.pk}/edit/"
    assert "At 02:00 this would start on time" in advice(visitor, url)
    said = advice(visitor, url, {"queue": "db"})
    assert "At 02:00 this would wait about 14 minutes; 02:45 is free." in said
    assert "behind a run of “first”" in said


def test_a_job_that_overlaps_itself_is_offered_no_other_time(agent, visitor):
    job = job_taking(90, "slow", "0 * * * *")
    assert "At 10:00 this would be skipped." in advice(visitor, f"/jobs/{job.pk}/edit/")


def test_a_new_job_is_advised_however_far_off_its_time_is(agent, visitor, clock):
    for n in range(4):
        job_taking(50, f"job {n}", "30 1 * * *")
    typed = {"triggers.0.~kind": "cron", "triggers.0.expression": "0 2 1 6 *", "timezone": "UTC"}
    clock.advance(timedelta(minutes=1))
    assert "would wait about 20 minutes; 02:30 is free" in advice(visitor, "/jobs/new/", typed)
    assert advice(visitor, "/jobs/new/", typed | {"triggers.0.expression": "0 2 1"}) == ""


def test_the_schedule_of_one_job_is_advised_as_its_times_are_typed(agent, visitor):
    job_taking(14, "first", "0 2 * * *", queue="db")
    job = job_taking(1, "mine", "0 4 * * *", queue="db")
    url, typed = f"/schedules/{job.schedule_id}/edit/", {"triggers.0.expression": "5 2 * * *"}
    assert "At 02:05 this would wait about 9 minutes; 02:15 is free." in advice(visitor, url, typed)
