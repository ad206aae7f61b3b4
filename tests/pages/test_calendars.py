from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from scheduling.actions.calendars import save_calendar
from scheduling.models import Calendar, Job
from scheduling.specs import CalendarSpec
from tests.pages.html import Page
from tests.support.factories import ADMIN, make_job, make_project, make_schedule

EVENT = b"BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART;VALUE=DATE:20300309\nEND:VEVENT\nEND:VCALENDAR\n"


@pytest.fixture
def url(visitor):
    spec = CalendarSpec.parse({"name": "office", "country": "GB", "holidays": ["2030-12-31"]})
    return f"/calendars/{save_calendar(make_project(), spec, by=ADMIN).pk}/"


def upload(visitor, url, data, kind="closed"):
    return visitor.press(f"{url}import/", file=SimpleUploadedFile("days", data), **{"as": kind})


def test_a_new_calendar_is_shown_as_a_year(visitor):
    typed = {"name": "uk", "country": "GB", "subdivision": "SCT", "open_days": "2030-03-09"}
    page = visitor.save(f"/calendars/new/?project={make_project().pk}", typed)
    days = ("2030-01-02", "2030-01-03", "2030-01-05", "2030-03-09")
    kinds = [page.find(f"day-{day}").attributes["class"] for day in days]
    assert kinds == ["day-holiday", "day-working", "day-rest", "day-opened"]
    assert "United Kingdom (Scotland)" in page.text_of("year")
    assert "Christmas Day" in page.text_of("exceptions")


@pytest.mark.parametrize(("asked", "shown"), [("2031", 2031), ("99999", 2030), ("x", 2030)])
def test_other_years_are_reached_by_the_address(visitor, url, asked, shown):
    assert visitor.open(f"{url}?year={asked}").find(f"day-{shown}-12-31")


def test_another_country_offers_its_own_regions(visitor, url):
    typed = {"country": "DE", "subdivision": "SCT", "_edit": "clear subdivision"}
    regions = Page(visitor.submit(f"{url}edit/", typed)).options("subdivision")
    assert "BY" in regions
    assert "SCT" not in regions


def test_a_wrong_date_is_named_and_kept(visitor, url):
    page = visitor.refused(f"{url}edit/", {"holidays": "2030-01-02\n2030-02-30"})
    assert "2030-02-30" in page.text_of("notes-holidays")
    assert page.form_data()["holidays"].split() == ["2030-01-02", "2030-02-30"]


def test_imported_dates_are_added_and_move_the_jobs_that_follow(visitor, url):
    make_job(schedule=make_schedule(cron="0 9 * * *", calendar="office", skip_closed_days=True))
    assert "Added 1 closed date" in upload(visitor, url, b"date\n2030-03-04\n2030-12-31\n")
    assert "Added 1 open date" in upload(visitor, url, EVENT, "open")
    spec = Calendar.objects.get().spec
    assert spec.holidays == (date(2030, 3, 4), date(2030, 12, 31))
    assert spec.open_days == (date(2030, 3, 9),)
    assert Job.objects.get().next_due_at.day == 5


def test_a_calendar_with_thousands_of_dates_can_still_be_edited(visitor, url):
    days = (date(2031, 1, 1) + timedelta(days=number) for number in range(6_000))
    upload(visitor, url, "\n".join(map(str, days)).encode())
    visitor.save(f"{url}edit/", {"name": "renamed"})
    assert len(Calendar.objects.get(name="renamed").spec.holidays) == 6_001


def test_a_bad_file_names_the_cause_and_changes_nothing(visitor, url):
    assert "2030-02-30" in upload(visitor, url, b"2030-01-02\n2030-02-30\n")
    assert "not UTF-8" in upload(visitor, url, b"\xff\xfe")
    assert "Choose an iCalendar or CSV file" in visitor.press(f"{url}import/")
    assert len(Calendar.objects.get().spec.holidays) == 1


def test_a_calendar_is_deleted_only_once_no_schedule_follows_it(visitor, url):
    schedule = make_schedule(calendar="office")
    assert "“hourly” still uses" in visitor.confirm(f"{url}delete/")
    visitor.save(f"/schedules/{schedule.pk}/edit/", {"calendar": ""})
    visitor.confirm(f"{url}delete/")
    assert not Calendar.objects.exists()
