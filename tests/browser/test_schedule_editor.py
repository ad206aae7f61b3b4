from calendar import FRIDAY
from datetime import date, datetime, timedelta
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press

pytestmark = pytest.mark.one_database


@pytest.fixture
def editor(page):
    page.goto("/projects/new/")
    page.get_by_label("Name").fill("shop")
    press(page, "Create project")
    page.goto("/schedules/new/")
    page.get_by_label("Name").fill("wanted")
    return page


def choose_kind(page, kind):
    page.get_by_label("Kind").select_option(label=kind)
    expect(page.locator("[name='triggers.0.~kind']")).to_have_value(kind.lower())


def tick(page, *labels):
    for label in labels:
        page.get_by_label(label, exact=True).check()


def time_box(page):
    return page.get_by_role("textbox", name="Time", exact=True)


def saved_times(page, words):
    """Checks the words before and after saving, and gives the times on the schedule's page."""
    expect(page.locator("#outlook h3")).to_have_text(words)
    press(page, "Create schedule")
    expect(page.get_by_role("heading", name="wanted")).to_be_visible()
    expect(page.locator("#outlook h3")).to_have_text(words)
    cells = page.locator("#outlook td:first-child time").all()
    assert len(cells) == 10
    return [datetime.fromisoformat(cell.get_attribute("datetime")) for cell in cells]


def test_every_friday_at_17(editor):
    choose_kind(editor, "Weekly")
    tick(editor, "Friday")
    time_box(editor).fill("16:53")
    expect(editor.locator("#outlook h3")).to_contain_text("16:53")
    time_box(editor).press("ArrowUp")
    expect(time_box(editor)).to_have_value("16:45")
    time_box(editor).click()
    editor.get_by_role("option", name="17:00").click()
    times = saved_times(editor, "Every Friday at 17:00")
    assert {f"{time:%a %H:%M}" for time in times} == {"Fri 17:00"}
    assert (times[-1].date() - times[0].date()).days == 63


def test_the_last_friday_of_each_quarter(editor):
    choose_kind(editor, "Monthly")
    tick(editor, "March", "June", "September", "December", "On weekdays", "Last", "Friday")
    times = saved_times(editor, "The last Friday of March, June, September and December at 09:00")
    assert {time.month for time in times} == {3, 6, 9, 12}
    assert all(t.weekday() == FRIDAY and (t + timedelta(days=7)).month != t.month for t in times)


def test_every_hour_for_one_day(editor):
    tick(editor, "Repeating")
    editor.get_by_label("Every", exact=True).fill("1h")
    editor.get_by_label("Start date").fill("2099-05-04")
    editor.get_by_label("End date").fill("2099-05-04")
    times = saved_times(editor, "Every hour, until 4 May 2099")
    assert [(time.date(), time.hour) for time in times] == [
        (date(2099, 5, 4), h) for h in range(10)
    ]


def test_every_10_minutes_in_office_hours(editor):
    press(editor, "Every 10 minutes in office hours")
    editor.get_by_label("Until").fill("17:30")
    editor.get_by_label("Start date").fill("2099-05-02")  # a Saturday
    times = saved_times(editor, "Every Monday to Friday, every 10 minutes from 09:00 to 17:30")
    assert f"{times[0]:%a %d %H:%M}" == "Mon 04 09:00"
    assert {later - earlier for earlier, later in pairwise(times)} == {timedelta(minutes=10)}


def test_the_last_business_day_of_the_month_on_an_imported_calendar(editor, tmp_path):
    editor.goto("/calendars/new/")
    editor.get_by_label("Name").fill("bank")
    editor.get_by_label("Country").select_option(label="United Kingdom")
    editor.get_by_label("Region").select_option(label="England")
    expect(editor.locator("#exceptions")).to_contain_text("Easter Monday")
    press(editor, "Create calendar")
    (file := tmp_path / "closed.csv").write_text("date\n2060-06-30\n")
    editor.get_by_label("iCalendar or CSV file").set_input_files(file)
    press(editor, "Import")
    expect(editor.locator("#toasts")).to_contain_text("Added 1 closed date")

    follow(editor, "Schedules")
    follow(editor, "New schedule")
    editor.get_by_label("Name").fill("wanted")
    choose_kind(editor, "Monthly")
    tick(editor, "On a business day")
    editor.get_by_label("Business day", exact=True).select_option(label="Last")
    editor.get_by_label("Calendar", exact=True).select_option("bank")
    editor.get_by_label("Start date").fill("2060-05-01")
    times = saved_times(editor, "The last business day of every month at 09:00")
    # 31 May is a bank holiday, 30 June was imported, and 31 July is a Saturday.
    assert [f"{time:%m-%d}" for time in times[:3]] == ["05-28", "06-29", "07-30"]
