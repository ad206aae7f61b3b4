import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from console.tables.jobs import JobTable
from scheduling.actions.many_jobs import run_jobs
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.models import AuditEntry, Job, Organisation, Pause, Role, Run
from scheduling.shapes import Invalid
from tests.access.support import member, visiting
from tests.pages.html import Page
from tests.support.factories import ADMIN, make_job, make_jobs, make_project, make_schedule
from tests.today.support import run_slowly

YEARLY = "0 0 1 1 *"


def asked(visitor, url, **data):
    """The answer that the question's button would send."""
    return Page(visitor.client.post(url, data)).form_data()["confirmed"]


def test_tags_are_edited_and_filter_the_list_as_whole_words(visitor):
    etl, other = make_job("a"), make_job("b", tags=["etl-old"])
    assert "one word" in visitor.refused(f"/jobs/{etl.pk}/edit/", {"tags": "two words"}).text
    visitor.save(f"/jobs/{etl.pk}/edit/", {"tags": "ETL\r\nteam:a\r\netl"})
    assert Job.objects.get(pk=etl.pk).spec.dump()["tags"] == ["etl", "team:a"]
    assert Job.objects.get(pk=etl.pk).plan_id == etl.plan_id
    assert visitor.open("/jobs/?tag=etl").row_ids() == [etl.pk]
    assert visitor.open("/jobs/?q=etl").row_ids() == [etl.pk, other.pk]
    make_job("c", project=make_project("secret"), tags=["hidden"])
    tags = visiting(member(Role.VIEWER)).open("/jobs/").options("tag")
    assert tags == ["", "etl", "etl-old", "team:a"]


def test_a_job_has_at_most_twenty_tags(db):
    with pytest.raises(Invalid, match="20"):
        make_job(tags=[f"t{n}" for n in range(21)])


def test_the_strip_holds_the_last_twenty_outcomes_oldest_first(visitor, agent):
    job = make_job("job", YEARLY)
    for state in ["failed", *["succeeded"] * 19, "failed"]:
        run_job(job, by=ADMIN)
        agent.work(state)
    marks = visitor.open("/jobs/").find(f"row-{job.pk}").all("i")
    assert [mark.attributes["class"] for mark in marks] == [*["tone-good"] * 19, "tone-bad"]


def test_a_jobs_page_charts_duration_lateness_and_success(visitor, agent, clock):
    job = make_job("job", YEARLY)
    for late, took, state in [("2m", "10m", "succeeded"), ("8m", "20m", "failed")]:
        assert visitor.open(f"/jobs/{job.pk}/").find("charts") is None
        run_slowly(job, agent, clock, took, late, state)
    charts = visitor.open(f"/jobs/{job.pk}/").find("charts").all("svg")
    assert {
        chart.attributes["aria-label"]: [bar.attributes["height"] for bar in chart.all("rect")]
        for chart in charts
    } == {
        "Duration: median 15m": ["50", "100"],
        "Lateness: median 5m": ["25", "100"],
        "Success: 1 of 2": ["100", "100"],
    }


def test_disabling_a_selection_keeps_earlier_pauses_and_enabling_ends_them(visitor, clock):
    first, second, _ = (make_job(name) for name in "abc")
    switch_off(first, by=ADMIN, reason="Earlier", until=clock.now.replace(month=9))
    ids = [first.pk, second.pk]
    assert "a (in warehouse)" in visitor.press("/jobs/disable/", id=ids)
    assert Pause.objects.count() == 1
    assert "Disabled 1 job" in visitor.confirm("/jobs/disable/", id=ids)
    off = Pause.objects.active(clock.now).values_list("target_id", "reason")
    assert dict(off) == {first.pk: "Earlier", second.pk: ""}
    assert "Enabled 2 jobs" in visitor.confirm("/jobs/enable/", id=ids)
    assert not off.all()


def test_running_many_makes_the_run_that_run_now_makes(visitor, agent):
    job = make_job("job", YEARLY, arguments=["x"])
    run_job(job, by=ADMIN)
    assert run_jobs([job.pk], by=ADMIN) == 1
    one, many = ({**run, "id": 0} for run in Run.objects.order_by("pk").values())
    assert one == many
    assert AuditEntry.objects.filter(action="started", job_id=job.pk).count() == 2
    agent.work()
    agent.work()
    assert [run.state for run in Run.objects.all()] == ["succeeded"] * 2


def test_an_operator_starts_nothing_in_a_freeze(db):
    job, operator = make_job(), visiting(member(Role.OPERATOR))
    switch_off(Organisation.get(), by=ADMIN)
    assert "Only an administrator" in operator.confirm("/jobs/run/", id=job.pk)
    assert not Run.objects.exists()


def test_a_whole_filter_reaches_every_page_of_its_own_project_alone(visitor):
    schedule, other = make_schedule(), make_job("bulk too", project=make_project("finance"))
    make_jobs(JobTable.page_size + 1, schedule)
    kept = make_job("kept")
    matching = next(
        box.attributes["value"]
        for box in visitor.open(f"/projects/{schedule.project_id}/jobs/?q=bulk").root.all("input")
        if box.attributes.get("name") == "matching"
    )
    answer = asked(visitor, "/jobs/delete/", matching=matching)
    assert "Deleted 26 jobs" in visitor.press("/jobs/delete/", matching=matching, confirmed=answer)
    assert set(Job.objects.all()) == {other, kept}


def test_a_filter_that_is_wrong_or_has_come_to_match_more_deletes_nothing(visitor):
    make_job("old a")
    assert "not valid" in visitor.confirm("/jobs/delete/", matching="project=999")
    answer = asked(visitor, "/jobs/delete/", matching="q=old")
    make_job("old b")
    assert "Delete 2 jobs?" in visitor.press("/jobs/delete/", matching="q=old", confirmed=answer)
    assert Job.objects.count() == 2


def test_jobs_that_one_may_only_see_are_left_out_and_unseen_ones_are_not_counted(db, clock):
    own = make_job("own")
    member(Role.VIEWER, make_job("seen", project=make_project("finance")).project, "olga")
    make_job("unseen", project=make_project("secret"))
    olga = visiting(member(Role.OPERATOR, name="olga"))
    question = olga.press("/jobs/disable/", matching="")
    assert "Left out, as needing the role of operator: 1 job." in question
    olga.press("/jobs/disable/", matching="", confirmed=asked(olga, "/jobs/disable/", matching=""))
    assert Pause.objects.get().target_id == own.pk


def test_bulk_actions_make_the_same_queries_at_any_size(visitor):
    schedule, counts = make_schedule(), []
    for size in (2, 12):
        ids = [job.pk for job in make_jobs(size, schedule, f"of {size}")]
        with CaptureQueriesContext(connection) as queries:
            for verb in ("disable", "enable", "run", "delete"):
                assert f"ed {size} jobs." in visitor.confirm(f"/jobs/{verb}/", id=ids)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("rare", [1, 1_000])
def test_jobs_are_filtered_by_their_last_result_however_common(visitor, agent, monkeypatch, rare):
    monkeypatch.setattr("console.tables.jobs._RARE", rare)
    mended, broken, _ = (make_job(name, YEARLY) for name in ("mended", "broken", "idle"))
    for job, state in [(mended, "failed"), (broken, "failed"), (mended, "succeeded")]:
        run_job(job, by=ADMIN)
        agent.work(state)
    assert visitor.open("/jobs/?result=failed").row_ids() == [broken.pk]
    assert visitor.open("/jobs/?result=succeeded").row_ids() == [mended.pk]
    assert visitor.open("/jobs/?result=lost").row_ids() == []
