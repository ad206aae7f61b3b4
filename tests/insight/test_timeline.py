from datetime import timedelta

import pytest

from scheduling import clock
from scheduling.actions.single_times import move_time
from scheduling.actions.toggles import switch_off
from scheduling.models import Job, Role
from scheduling.recurrence.units import moment_of
from scheduling.timeline.bars import Axis
from scheduling.timeline.rows import rows_of
from tests.access.support import member, visiting
from tests.groups.support import make_group
from tests.insight.support import job_taking, record
from tests.pages.html import Page
from tests.pauses.support import at
from tests.support.factories import (
    ADMIN,
    make_job,
    make_jobs,
    make_project,
    make_schedule,
    make_triggered_job,
    tick,
)


def bars(start="06:00", end="12:00"):
    """Of the only job."""
    axis = Axis(at(start).timestamp(), at(end).timestamp())
    [row] = rows_of(list(Job.objects.all()), axis, clock.now())
    return [
        f"{moment_of(round(bar.start)):%H:%M}-{moment_of(round(bar.end)):%H:%M} {bar.kind}"
        + f" x{bar.count}" * (bar.count > 1)
        for bar in sorted(row.bars, key=lambda bar: bar.start)
    ]


def headings(page):
    return [heading.text for heading in page.find("timeline").all("h2")]


def test_the_past_is_as_it_ran_and_the_future_at_the_usual_length():
    job = job_taking(20, "load", "0 * * * *")
    record(job, at("05:50"), 20, origin="scheduled")
    record(job, at("07:00"), 5, "failed")
    record(job, at("05:00"), 20, origin="scheduled")
    move_time(job, at("10:00"), at("10:15"), by=ADMIN)
    switch_off(job, by=ADMIN, until=at("09:30"))
    assert bars() == [
        "05:50-06:10 succeeded",
        "07:00-07:05 failed",
        "09:00-09:20 paused",
        "10:15-10:35 planned",
        "11:00-11:20 planned",
    ]


def test_a_run_or_an_outage_that_began_days_before_is_still_drawn(agent, clock):
    make_job(missed="none")
    clock.set("2030-03-07 08:30")
    tick()
    assert bars("2030-03-06 06:00", "2030-03-06 12:00") == ["09:00-08:00 missed x72"]


def test_a_running_run_reaches_the_present(agent, clock):
    make_job(cron="0 9 * * *")
    clock.set("09:00")
    tick()
    agent.claim()
    clock.set("09:40")
    assert bars() == ["09:00-09:40 running"]


def test_what_is_denser_than_a_column_is_merged_and_a_failure_stays_apart():
    job = make_triggered_job({"kind": "interval", "every": "1s"})
    for minute in range(30):
        state = "failed" if minute == 7 else "succeeded"
        record(job, at("08:00") + timedelta(minutes=minute), 0, state, "scheduled")
    assert bars("00:00", "2030-04-03 00:00") == [
        "08:00-08:29 succeeded x29",
        "08:07-08:07 failed",
        f"08:30-23:59 planned x{30 * 86_400 - 30_600 - 1}",
    ]


def test_runs_that_merge_into_one_bar_are_hatched_and_one_long_run_is_not(visitor):
    record(make_job("long", "0 0 1 1 *"), at("02:00"), 300, "succeeded", "scheduled")
    assert "hatched" not in visitor.client.get("/timeline/").text
    make_job("frequent", "* * * * *")
    assert 'class="bar tone-planned hatched"' in visitor.client.get("/timeline/").text


def test_rows_are_grouped_by_project_agent_group_or_queue(visitor):
    make_group()
    make_job("a", queue="db", agent_group="etl")
    make_job("b", queue="shared/line", project=make_project("shop"))
    make_job("c")
    assert headings(visitor.open("/timeline/")) == ["shop", "warehouse"]
    assert headings(visitor.open("/timeline/?by=group")) == ["built-in", "etl"]
    queues = ["db · warehouse · default", "shared/line", "No queue"]
    assert headings(visitor.open("/timeline/?by=queue")) == queues
    assert headings(visitor.open("/timeline/?by=queue&in=shared/line")) == ["shared/line"]
    assert headings(visitor.open("/timeline/?q=B")) == ["shop"]


def test_a_pause_is_shaded_and_its_reason_stays_text(visitor):
    switch_off(make_job().project, by=ADMIN, reason="<b>Stocktaking</b>")
    [shade] = [
        path
        for path in visitor.open("/timeline/").find("timeline").all("path")
        if "tone-shade" in path.attributes.get("class", "")
    ]
    assert shade.attributes["d"] == "M500.0 0H1000.0v20H500.0z"
    assert "<b>Stocktaking</b>" in shade.text


@pytest.mark.parametrize("grouping", ["project", "group", "queue"])
def test_only_projects_that_one_may_see_are_drawn(grouping):
    job = make_job("ours")
    make_job("secret", project=make_project("secret"), queue="secret")
    answer = visiting(member(Role.VIEWER)).client.get("/timeline/", {"by": grouping})
    assert Page(answer).find(f"track-{job.pk}")
    assert "secret" not in answer.text


@pytest.mark.parametrize(
    "query",
    [
        "span=x&by=x&page=x&in=%00&q=%00",
        "around=9899-12-31T00:00Z&span=30d",
        "around=1900-01-01T00:00Z",
    ],
)
def test_odd_parameters_still_draw_a_page(visitor, query):
    make_job()
    assert headings(visitor.open(f"/timeline/?{query}")) == ["warehouse"]


def test_rows_are_paged_and_cost_no_query_each(visitor):
    schedule, counts = make_schedule(), []
    for prefix, count in (("few", 2), ("many", 60)):
        make_jobs(count, schedule, prefix)
        counts.append(len(visitor.queries("/timeline/")))
    assert counts[0] == counts[1]
    assert visitor.client.get("/timeline/?page=2").text.count('id="track-') == 12
