"""The search, the viewer's zone and the navigation."""

from console.search import MOST_OF_A_KIND
from scheduling.actions.starting import run_job
from scheduling.models import Role, User
from tests.access.support import member, visiting
from tests.pages.html import Page
from tests.support.factories import ADMIN, make_job, make_jobs, make_project, make_schedule


def hits(visitor, text):
    response = visitor.client.get("/search/", {"q": text}, headers={"HX-Request": "true"})
    return [link.attributes["href"] for link in Page(response).root.all("a")]


def test_search_finds_names_tags_runs_and_pages_best_first(visitor):
    within, exact = make_job("a load", tags=["nightly"]), make_job("load")
    run = run_job(exact, by=ADMIN)
    found = hits(visitor, "LOAD")
    assert found[:3] == [
        f"/jobs/{exact.pk}/",
        f"/operations/{exact.operation_id}/",
        f"/schedules/{exact.schedule_id}/",
    ]
    assert found[3:4] == hits(visitor, "warehouse nightly") == [f"/jobs/{within.pk}/"]
    assert hits(visitor, f"#{run.pk}") == [f"/runs/{run.pk}/"]
    assert hits(visitor, "pauses") == ["/pauses/"]
    assert hits(visitor, "%") == hits(visitor, "9" * 30) == hits(visitor, "z\0z") == []
    assert visitor.client.get("/search/?q=load&go").url == f"/jobs/{exact.pk}/"
    assert "Nothing matches “<b>”" in visitor.open("/search/?q=<b>&go").text


def test_search_keeps_to_what_the_viewer_may_see(visitor):
    run = run_job(make_job("secret job", project=make_project("secret"), queue="secret"), by=ADMIN)
    User.objects.create_user("secret agent")
    viewer = visiting(member(Role.OWNER))
    for text in ("secret", str(run.pk), "settings"):
        assert hits(visitor, text)
        assert hits(viewer, text) == []


def test_search_makes_the_same_queries_for_any_number_of_hits(visitor):
    schedule, counts = make_schedule(), []
    for size in (1, MOST_OF_A_KIND + 1):
        make_jobs(size, schedule, f"bulk of {size}")
        counts.append(len(visitor.queries("/search/?q=bulk")))
    assert counts[0] == counts[1]
    assert len(hits(visitor, "bulk")) == 2 * MOST_OF_A_KIND


def test_a_chosen_zone_outranks_the_browsers_and_the_schedules_stands_beside_it(visitor):
    job = make_job("job", "0 23 * * *")

    def row():
        return visitor.open("/jobs/").text_of(f"row-{job.pk}")

    assert "23:00 UTC" in row()
    assert "(23:00 UTC)" not in row()
    visitor.client.cookies["rota_zone"] = "America/New_York"
    assert all(text in row() for text in ("18:00 EST", "(23:00 UTC)"))
    visitor.refused("/account/zone/", {"timezone": "Mars/Olympus"})
    visitor.save("/account/zone/", {"timezone": "Asia/Tokyo"})
    assert all(text in row() for text in ("08:00 JST", "(Mon 23:00 UTC)"))
    visitor.save("/account/zone/", {"timezone": ""})
    assert "18:00 EST" in row()


def test_the_open_section_and_tabs_are_marked(visitor):
    def current(url):
        links = visitor.open(url).root.all("a")
        return [link.text for link in links if "aria-current" in link.attributes]

    project = make_project()
    assert current("/") == ["Today"]
    assert current(f"/projects/{project.pk}/jobs/") == ["Projects", "Jobs"]
    assert current(f"/projects/{project.pk}/members/") == ["Projects", "Setup", "Members"]
