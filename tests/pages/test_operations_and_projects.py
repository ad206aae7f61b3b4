from datetime import timedelta

import pytest

from scheduling.actions.starting import run_job
from scheduling.models import Job, Operation, Project, Schedule
from tests.pages.html import Page
from tests.support.factories import ADMIN, make_job, make_operation, make_project


def test_a_project_is_created_and_renamed(visitor):
    visitor.save("/projects/new/", {"name": "finance"})
    page = visitor.save(f"/projects/{Project.objects.get().pk}/edit/", {"name": "treasury"})
    assert Project.objects.get().name == "treasury"
    assert page.text_of("tabs").startswith("Operations Schedules Jobs History Calendars")


def test_creating_asks_for_the_project_only_when_there_is_a_choice(visitor):
    make_project()
    assert visitor.open("/operations/new/").find("field-name")
    make_project("finance")
    assert "In which project?" in visitor.open("/operations/new/").text


def test_an_operation_is_created_edited_and_copied(visitor):
    typed = {"name": "load", "steps.0.command": "echo one"}
    visitor.save(f"/operations/new/?project={make_project().pk}", typed)
    url = f"/operations/{Operation.objects.get().pk}/"
    page = visitor.save(f"{url}edit/", {"steps.0.command": "echo two"})
    assert "Revision 2" in page.text_of("details")
    visitor.press(f"{url}copy/")
    assert [each.spec.steps[0].command for each in Operation.objects.all()] == ["echo two"] * 2


def test_a_wrong_field_that_is_folded_away_is_brought_into_view(visitor):
    page = visitor.refused(f"/operations/{make_operation().pk}/edit/", {"timeout": "5"})
    assert "open" in page.find("advanced-timeouts-and-retries").attributes
    assert "not a duration" in page.text_of("box-timeout")


@pytest.mark.parametrize("make", [make_operation, make_project])
def test_the_spacing_preset_fills_in_the_rule(visitor, make):
    thing = make()
    url = f"/{thing.scope}s/{thing.pk}/edit/"
    buttons = visitor.open(url).find("presets-spacing").all("button")
    preset = next(each for each in buttons if each.text == "4 hours apart, at most 6 a day")
    filled = Page(visitor.submit(url, {"_edit": preset.attributes["data-edit"]}))
    visitor.client.post(url, dict(filled.form_data().lists()))
    thing.refresh_from_db()
    assert (thing.spec.spacing.at_least, thing.spec.spacing.per_day) == (timedelta(hours=4), 6)


@pytest.mark.parametrize(
    ("scope", "left"),
    [("project", []), ("operation", [Project, Schedule]), ("schedule", [Project, Operation])],
)
def test_deleting_names_the_jobs_that_go_too_and_keeps_history(visitor, agent, scope, left):
    job = make_job("feed")
    run = run_job(job, by=ADMIN)
    agent.work()
    url = f"/{scope}s/{getattr(job, scope).pk}/delete/"
    assert "Job “feed”" in visitor.press(url)
    assert Job.objects.exists()
    visitor.confirm(url)
    assert [kind for kind in (Project, Operation, Schedule, Job) if kind.objects.exists()] == left
    assert "feed (deleted)" in visitor.open("/runs/").text_of(f"row-{run.pk}")
    assert "Succeeded" in visitor.open(f"/runs/{run.pk}/").text_of("heading")
    assert "no longer exists" in visitor.confirm(url)
