import pytest

from scheduling.actions.calendars import save_calendar
from scheduling.models import AgentGroup, Job, Organisation, Schedule
from scheduling.specs import CalendarSpec
from tests.pages.html import Page
from tests.support.factories import (
    ADMIN,
    make_job,
    make_operation,
    make_project,
    make_schedule,
    tick,
)


@pytest.fixture
def editor(visitor):
    return f"/schedules/new/?project={make_project().pk}"


def rows_of(page, element_id):
    (body,) = page.find(element_id).all("tbody")
    return [[cell.text for cell in row.all("td")] for row in body.all("tr")]


def test_a_new_schedule_starts_in_the_viewers_zone(visitor, editor):
    visitor.client.cookies["rota_zone"] = "Asia%2FTokyo"
    visitor.save(editor, {"name": "mornings"})
    assert Schedule.objects.get().spec.timezone == "Asia/Tokyo"


def test_a_schedule_made_inside_an_operation_is_assigned_to_it(visitor, editor):
    operation = make_operation()
    page = visitor.save(f"{editor}&operation={operation.pk}", {"name": "mornings"})
    assert Job.objects.get().operation == operation
    assert "Every day at 09:00" in page.text_of("jobs")


def test_the_preview_gives_words_and_ten_times_in_both_zones(visitor, editor):
    page = visitor.preview(editor, {"triggers.0.times.0": "09:07", "timezone": "America/New_York"})
    assert "Every day at 09:07" in page.text
    rows = rows_of(page, "outlook")
    assert len(rows) == 10
    assert rows[0] == ["Mon 4 Mar 2030 09:07 EST", "Mon 4 Mar 2030 14:07 UTC"]
    assert rows[-1] == ["Wed 13 Mar 2030 09:07 EDT", "Wed 13 Mar 2030 13:07 UTC"]
    assert not Schedule.objects.exists()


def test_a_time_moved_by_a_clock_change_is_marked(visitor, editor):
    page = visitor.preview(editor, {"triggers.0.times.0": "02:30", "timezone": "America/New_York"})
    moved, [note] = rows_of(page, "outlook")[5:7]
    assert moved[0] == "Sun 10 Mar 2030 03:00 EDT"
    assert "02:30" in note


def test_a_time_moved_by_a_holiday_is_marked(visitor):
    save_calendar(make_project(), CalendarSpec(name="uk", country="GB"), by=ADMIN)
    trigger = {"kind": "yearly", "month": 12, "day": 25, "times": ["09:00"], "shift": "before"}
    schedule = make_schedule(triggers=[trigger], calendar="uk")
    [moved], [note] = rows_of(visitor.open(f"/schedules/{schedule.pk}/"), "outlook")[:2]
    assert moved == "Tue 24 Dec 2030 09:00 UTC"
    assert "Christmas Day" in note


def test_a_rule_that_never_fires_is_explained_in_the_preview_and_refused(visitor):
    url = f"/schedules/{make_schedule().pk}/edit/"
    typed = {"triggers.0.expression": "0 0 30 2 *"}
    assert "never" in visitor.preview(url, typed).text
    page = visitor.refused(url, typed)
    assert "never" in page.text_of("box-triggers.0.expression")
    assert page.form_data()["triggers.0.expression"] == "0 0 30 2 *"


def test_editing_shows_each_jobs_next_time_before_and_after(visitor):
    schedule = make_job("extract").schedule
    make_job("publish", schedule=schedule)
    url, typed = f"/schedules/{schedule.pk}/edit/", {"triggers.0.expression": "15 18 * * *"}
    assert rows_of(visitor.open(url), "effects")[0][2] == "The same"
    assert rows_of(visitor.preview(url, typed), "effects") == [
        [name, "Mon 4 Mar 2030 09:00 UTC", "Mon 4 Mar 2030 18:15 UTC"]
        for name in ("extract", "publish")
    ]
    visitor.save(url, typed)
    assert {f"{job.next_due_at:%d %H:%M}" for job in Job.objects.all()} == {"04 18:15"}


def test_the_list_shows_last_and_next_times_and_then_that_it_has_finished(visitor, clock):
    job = make_job(schedule=make_schedule(cron="0 9,10 * * *", end_date="2030-03-04"))
    unused = make_schedule("unused", end_date="2030-03-04")
    clock.set("09:00")
    tick()
    row = visitor.open("/schedules/").text_of(f"row-{job.schedule_id}")
    assert "Mon 4 Mar 2030 09:00 UTC Mon 4 Mar 2030 10:00 UTC" in row

    clock.set("2030-03-05 00:00")
    tick()
    page = visitor.open("/schedules/")
    assert all("Finished" in page.text_of(f"row-{pk}") for pk in (job.schedule_id, unused.pk))
    assert "Finished" in visitor.open(f"/schedules/{unused.pk}/").text_of("heading")
    assert "Finished" in visitor.open(f"/jobs/{job.pk}/").text_of("figures")


@pytest.mark.parametrize(
    ("override", "own", "zone", "owner"),
    [
        ("Asia/Tokyo", "Europe/Paris", "Asia/Tokyo", "organisation"),
        ("", "Europe/Paris", "Europe/Paris", "schedule"),
        ("", None, "Africa/Lagos", "agent group"),
    ],
)
def test_every_page_says_which_zone_applies_and_why(visitor, override, own, zone, owner):
    Organisation.objects.update(timezone=override)
    AgentGroup.objects.update(timezone="Africa/Lagos")
    job = make_job(schedule=make_schedule(timezone=own))
    for url in ("/jobs/", "/schedules/"):
        assert f"{zone} ({owner})" in visitor.open(url).text
    schedule = f"/schedules/{job.schedule_id}/"
    for url in (schedule, f"{schedule}edit/", f"/operations/{job.operation_id}/"):
        assert f"In {zone}, the {owner}'s" in visitor.open(url).text
    figures = visitor.open(f"/jobs/{job.pk}/").text_of("figures")
    assert zone in figures
    assert f"The {owner}'s" in figures


def test_a_date_and_its_time_are_two_boxes_that_keep_what_was_typed(visitor):
    schedule = make_schedule(triggers=[{"kind": "once", "at": "2031-05-04T09:07"}])
    url = f"/schedules/{schedule.pk}/edit/"
    data = dict(visitor.open(url).form_data().lists())
    assert data["triggers.0.at"] == ["2031-05-04", "09:07"]
    for wrong in (["2031-05-04", "25:00"], ["", "09:00"], ["2029-01-01", "09:00"]):
        page = Page(visitor.client.post(url, data | {"triggers.0.at": wrong}))
        assert page.find("field-triggers.0.at").attributes["aria-invalid"]
        assert page.form_data().getlist("triggers.0.at") == wrong
    visitor.client.post(url, data | {"triggers.0.at": ["2031-05-05", "9:15"]})
    assert f"{Schedule.objects.get().spec.triggers[0].at:%d %H:%M}" == "05 09:15"
