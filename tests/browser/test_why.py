import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press

pytestmark = pytest.mark.one_database

BANK = """
project: bank
calendars:
  us: {country: US}
operations:
  settle: {steps: [{name: run, kind: command, command: echo settled}]}
schedules:
  evenings:
    timezone: America/New_York
    calendar: us
    start_date: 2020-01-01
    triggers: [{kind: daily, business_days: true, times: ["18:00"]}]
jobs:
  Settlement: {operation: settle, schedule: evenings}
"""
BACKDATE = """
from scheduling.models import Plan
Plan.objects.update(since="2020-01-01T00:00Z")
"""


def test_one_learns_why_a_job_did_not_run_on_a_holiday_and_what_is_coming(page, service):
    service.apply(BANK)
    assert service.rota("shell", "-c", BACKDATE).returncode == 0
    follow(page, "Jobs")
    follow(page, "Settlement")
    follow(page, "Why?")
    expect(page.locator("#checklist")).to_contain_text("A scheduler is alive")
    page.get_by_label("Day").fill("2020-11-26")
    press(page, "Explain")
    answer = page.locator("#answer")
    expect(answer).to_contain_text("Holiday: Thanksgiving")
    expect(answer).to_contain_text("The time after: Fri 27 Nov 2020 18:00 EST")
    follow(answer, "Nearest time")
    expect(answer).to_contain_text("History pruned")

    follow(page, "Edit")
    expect(page.locator("#advice")).to_contain_text("At 18:00 this would start on time")
    follow(page, "Forecast")
    expect(page.locator("#troubles")).to_contain_text("Every run should start on time")
    follow(page, "Timeline")
    page.get_by_label("Span").select_option("A month")
    expect(page.locator(".bar.tone-planned").nth(5)).to_be_attached()
    page.locator(".bar.tone-planned").nth(5).dispatch_event("click")
    expect(page.locator("#answer")).to_contain_text("It is still to come")
