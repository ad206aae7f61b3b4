from datetime import UTC, datetime

import pytest

from scheduling.actions.environments import save_environment
from scheduling.actions.marks import set_mark
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.models import Environment, Run
from scheduling.specs.environment import EnvironmentSpec
from tests.pages.dialog import Dialog
from tests.support.factories import ADMIN, make_job, make_operation, make_schedule

SETTINGS = {
    "HISTORICALSTARTDATE": {"type": "date", "default": "2020-07-01"},
    "BACK_DAYS": {"type": "integer", "default": 2},
    "FWD_DAYS": {"type": "integer", "default": 1},
    "MODE": {"type": "choice", "choices": ["full", "quick"], "default": "quick"},
}
MARK = datetime(2030, 2, 20, 6, tzinfo=UTC)
PARTIAL = {"from": "2029-03-24", "to": "2029-03-25"}


@pytest.fixture
def job(visitor, clock):
    clock.now = datetime(2030, 3, 4, 9, 30, tzinfo=UTC)
    profiles = {"deep": {"settings": {"MODE": "full"}}}
    operation = make_operation(data_window=True, settings=SETTINGS, profiles=profiles)
    schedule = make_schedule(timezone="Europe/Paris")
    return make_job(operation=operation, schedule=schedule, values={"FWD_DAYS": 3})


@pytest.mark.parametrize(
    ("kind", "mark", "typed", "start", "end"),
    [
        ("default", MARK, {}, "2030-02-18T07:00:00+01:00", "2030-03-07T10:30:00+01:00"),
        ("default", None, {}, "2020-07-01T00:00:00+02:00", "2030-03-07T10:30:00+01:00"),
        (
            "historical",
            MARK,
            {"values.FWD_DAYS": "0"},
            "2020-07-01T00:00:00+02:00",
            "2030-03-04T10:30:00+01:00",
        ),
        ("partial", MARK, PARTIAL, "2029-03-24T00:00:00+01:00", "2029-03-26T00:00:00+02:00"),
        (
            "partial",
            None,
            PARTIAL | {"timezone": "Asia/Tokyo"},
            "2029-03-24T00:00:00+09:00",
            "2029-03-26T00:00:00+09:00",
        ),
    ],
)
def test_the_window_shown_for_each_run_type_is_the_one_that_the_run_gets(
    visitor, agent, job, kind, mark, typed, start, end
):
    set_mark(job.operation, job.environment, mark, by=ADMIN)
    dialog = Dialog(visitor, f"/jobs/{job.pk}/run/")
    dialog.choose(type=kind)
    shown = dialog.preview(typed).find("window")
    assert [time.attributes["datetime"] for time in shown.all("time")] == [start, end]
    assert typed.get("timezone", "Europe/Paris") in shown.text
    assert ("no mark yet" in shown.text) == (kind == "default" and mark is None)
    dialog.answer(typed)
    agent.work()
    window = Run.objects.get().settled.window
    assert [window.start, window.end] == [*map(datetime.fromisoformat, (start, end))]


def test_each_setting_shows_what_would_apply_and_the_run_shows_what_did(visitor, agent, job):
    dialog = Dialog(visitor, f"/jobs/{job.pk}/run/")
    assert "3 Job" in dialog.page.text_of("line-values.FWD_DAYS")
    assert dialog.page.options("values.MODE") == ["", "full", "quick"]
    assert "full Profile" in dialog.choose(profile="deep").text_of("line-values.MODE")
    dialog.answer({"values.BACK_DAYS": "9", "as_of": "2029-12-24"})
    agent.work()
    page = visitor.open(f"/runs/{Run.objects.get().pk}/")
    for row in ("BACK_DAYS 9 Run dialog", "FWD_DAYS 3 Job", "MODE full Profile"):
        assert row in page.text_of("values")
    for fact in ("24 Dec 2029", "deep", "Historical", "1 Jul 2020"):
        assert fact in page.text_of("figures")


def test_a_bad_value_starts_nothing_and_is_kept(visitor, job):
    page = Dialog(visitor, f"/jobs/{job.pk}/run/").answer({"values.BACK_DAYS": "many"})
    assert "whole number" in page.text_of("notes-values.BACK_DAYS")
    assert page.form_data()["values.BACK_DAYS"] == "many"
    assert not Run.objects.exists()


def test_it_links_to_the_run_that_is_under_way_even_for_a_plain_job(visitor):
    run = run_job(make_job(), by=ADMIN)
    notice = Dialog(visitor, f"/jobs/{run.job_id}/run/").page.find("under-way")
    assert [link.attributes["href"] for link in notice.all("a")] == [f"/runs/{run.pk}/"]
    assert Run.objects.count() == 1


def test_it_names_a_pause_and_asks_about_one_that_began_meanwhile(visitor, job):
    earlier = Dialog(visitor, f"/jobs/{job.pk}/run/")
    switch_off(job.project, by=ADMIN, reason="stocktaking")
    assert "while it is off?" in earlier.answer().text
    dialog = Dialog(visitor, f"/jobs/{job.pk}/run/")
    assert "stocktaking" in dialog.page.text_of("paused")
    dialog.answer()
    assert Run.objects.count() == 1


def test_on_its_own_it_runs_any_operation_where_that_is_deployed(visitor, job):
    save_environment(EnvironmentSpec(name="production", deploy="manual"), by=ADMIN)
    other = make_operation("export", settings={"HOST": {}})
    dialog = Dialog(visitor, "/runs/new/")
    dialog.choose(operation=job.operation_id)
    dialog.choose(profile="deep", type="historical")
    assert "Required" in dialog.choose(operation=other.pk).text_of("line-values.HOST")
    assert "not deployed in production" in dialog.answer({"environment": "production"}).text
    assert "required" in dialog.answer().text_of("notes-values.HOST")
    dialog.answer({"values.HOST": "db1"})
    run = Run.objects.get()
    assert (run.operation, run.job, run.asked.profile) == (other, None, None)
    assert run.settled.values["HOST"].text == "db1"


def test_lists_show_and_filter_by_environment_once_there_are_two(visitor):
    first = make_job()
    assert "All environments" not in visitor.open("/jobs/").text
    save_environment(EnvironmentSpec(name="staging", deploy="on_save"), by=ADMIN)
    second = make_job("second", environment="staging")
    _, run = (run_job(each, by=ADMIN) for each in (first, second))
    query = f"?environment={Environment.objects.get(name='staging').pk}"
    for url, row in (("/jobs/", second), ("/runs/", run)):
        page = visitor.open(url + query)
        assert page.row_ids() == [row.pk]
        assert "staging" in page.text_of(f"row-{row.pk}")


def test_an_operation_asks_before_it_runs_in_an_environment_that_is_off(visitor):
    switch_off(Environment.objects.get(), by=ADMIN, reason="moving house")
    assert "moving house" in visitor.press(f"/operations/{make_operation().pk}/run/")
    assert not Run.objects.exists()
