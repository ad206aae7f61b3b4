import pytest

from console.lists.listing import PAGE_SIZE
from console.tables.runs import LONGEST_MENU
from scheduling.actions.calendars import save_calendar
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.models import Calendar, Job, Run
from scheduling.specs import CalendarSpec
from tests.support.factories import (
    ADMIN,
    make_job,
    make_jobs,
    make_operation,
    make_project,
    make_schedule,
)

MARKUP = "<script>alert(1)<b>{{ 7|add:7 }}"
QUERIES = {
    "/projects/": 8,
    "/operations/": 10,
    "/schedules/": 11,
    "/calendars/": 8,
    "/jobs/": 15,
    "/jobs/unscheduled/": 10,
    "/runs/": 16,
    "/projects/{project}/": 11,
    "/projects/{project}/schedules/": 12,
    "/projects/{project}/calendars/": 9,
    "/projects/{project}/jobs/": 16,
    "/projects/{project}/runs/": 17,
    "/operations/{operation}/": 26,
    "/schedules/{schedule}/": 18,
    "/schedules/{schedule}/edit/": 17,
    "/operations/{operation}/edit/": 10,
    "/schedules/{schedule}/add/": 10,
    "/jobs/{job}/edit/": 22,
    "/jobs/{job}/": 24,
}


def grow(job, name, agent):
    """One more row for every list."""
    make_project(name)
    make_operation(f"{name} unscheduled")
    save_calendar(job.project, CalendarSpec(name=name), by=ADMIN)
    make_schedule(f"{name} unused", calendar=name)
    switch_off(make_job(f"{name} a", schedule=job.schedule), by=ADMIN)
    run_job(make_job(f"{name} b", operation=job.operation), by=ADMIN)
    agent.work()
    run_job(job, by=ADMIN)
    agent.work()


def addresses(job):
    links = {"project": job.project_id, "operation": job.operation_id, "schedule": job.schedule_id}
    return {pattern: pattern.format(job=job.pk, **links) for pattern in QUERIES}


def test_a_list_makes_the_same_queries_at_any_size_and_never_counts_runs(visitor, agent):
    job = make_job()
    for names in ("a", "bcd"):
        for name in names:
            grow(job, name, agent)
        queries = {pattern: visitor.queries(url) for pattern, url in addresses(job).items()}
        assert {pattern: len(made) for pattern, made in queries.items()} == QUERIES
        about_runs = [sql for made in queries.values() for sql in made if "scheduling_run" in sql]
        assert about_runs
        assert not [sql for sql in about_runs if "COUNT(" in sql]


def test_what_users_type_stays_text_on_every_page(visitor, agent):
    project = make_project(MARKUP, description=MARKUP)
    operation = make_operation(MARKUP, MARKUP, project, description=MARKUP)
    job = make_job(MARKUP, operation=operation, description=MARKUP)
    save_calendar(project, CalendarSpec(name=MARKUP, description=MARKUP), by=ADMIN)
    switch_off(job, by=ADMIN, reason=MARKUP)
    run = run_job(job, by=ADMIN)
    agent.work("failed", reason=MARKUP)
    urls = {*addresses(job).values(), f"/runs/{run.pk}/", f"/operations/{operation.pk}/edit/"}
    for url in {*urls, f"/calendars/{Calendar.objects.get().pk}/"} - {"/jobs/unscheduled/"}:
        page = visitor.open(url)
        assert MARKUP in page.text, url
        assert not [*page.root.all("b")], url
    assert MARKUP in visitor.press(f"/projects/{project.pk}/delete/")


def test_jobs_are_searched_filtered_and_sorted_by_the_address(visitor, agent):
    early = make_job("backup", "0 9 * * *", description="Nightly copy")
    late = make_job("archive", "0 18 * * *", project=make_project("finance"))
    switch_off(late, by=ADMIN)
    run_job(early, by=ADMIN)
    agent.work("failed")

    def found(query):
        return visitor.open(f"/jobs/?{query}").row_ids()

    assert found("") == found("sort=-next") == [late.pk, early.pk]
    assert found("sort=next") == found("sort=-name") == [early.pk, late.pk]
    assert found("q=nightly+backup") == found("result=failed") == [early.pk]
    assert found("switched=off") == found(f"project={late.project_id}") == [late.pk]
    assert "Nothing matches" in visitor.open("/jobs/?q=%25").text_of("list")


def test_history_is_filtered_by_project_operation_job_state_and_dates(visitor, agent, clock):
    first, second = (
        make_job("a", "0 0 1 1 *"),
        make_job("b", "0 0 1 1 *", project=make_project("p")),
    )
    old = run_job(first, by=ADMIN)
    agent.work("failed")
    clock.advance("2d")
    new = run_job(second, by=ADMIN)

    def found(query):
        return visitor.open(f"/runs/?{query}").row_ids()

    assert found("") == [new.pk, old.pk]
    assert found(f"job={first.pk}") == found("state=failed") == [old.pk]
    assert found("until=2030-03-04") == found(f"q=%23{old.pk}") == [old.pk]
    assert found(f"project={second.project_id}") == found("since=2030-03-05") == [new.pk]
    assert found(f"operation={second.operation_id}") == found("q=b") == [new.pk]


def test_history_of_many_jobs_is_searched_and_its_menu_holds_only_the_chosen_one(visitor):
    make_jobs(LONGEST_MENU + 1, make_schedule())
    chosen, other = Job.objects.order_by("pk")[:2]
    run = run_job(chosen, by=ADMIN)
    run_job(make_job("apart"), by=ADMIN)

    assert visitor.open("/runs/?q=bulk").row_ids() == [run.pk]
    page = visitor.client.get(f"/runs/?job={chosen.pk}").text
    assert f">{chosen.name}</option>" in page
    assert f">{other.name}</option>" not in page


def test_history_is_paged(visitor):
    job = make_job()
    ids = [run_job(job, by=ADMIN).pk for _ in range(PAGE_SIZE + 1)]
    first = visitor.open("/runs/?state=waiting")
    assert first.row_ids() == ids[:0:-1]
    second = visitor.open("/runs/" + first.find("next-page").attributes["href"])
    assert second.row_ids() == ids[:1]
    assert second.form_data()["state"] == "waiting"


@pytest.mark.parametrize(
    "query",
    ["page=x", "page=-1", f"page={10**30}", "sort=password", "since=soon", "q=%00", "job=x"],
)
def test_a_wrong_parameter_is_ignored(visitor, query):
    run_job(make_job(), by=ADMIN)
    assert visitor.open(f"/runs/?{query}").row_ids() == [Run.objects.get().pk]


def test_unscheduled_lists_operations_without_a_job(visitor):
    make_job()
    idle = make_operation("idle")
    assert visitor.open("/jobs/unscheduled/").row_ids() == [idle.pk]


def test_a_projects_history_offers_only_its_own_jobs(visitor):
    own = make_job("own")
    make_job("other", project=make_project("finance"))
    assert visitor.open(f"/projects/{own.project_id}/runs/").options("job") == ["", str(own.pk)]
    assert len(visitor.open("/runs/").options("job")) == 3
