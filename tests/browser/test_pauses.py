from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.steps import confirm, follow, press

pytestmark = pytest.mark.one_database

SHOP = """
project: shop
operations:
  poll: {steps: [{name: run, kind: command, command: echo polled}]}
  report: {steps: [{name: run, kind: command, command: echo reported}]}
schedules:
  often: {triggers: [{kind: interval, every: 2s}]}
  yearly: {timezone: UTC, triggers: [{kind: cron, expression: "0 6 1 7 *"}]}
jobs:
  poller: {operation: poll, schedule: often}
  reporter: {operation: report, schedule: yearly}
"""


def from_menu(page, job, choice):
    follow(page, "Jobs")
    follow(page, job)
    press(page, f"More for {job}")
    follow(page, choice)


def test_a_project_is_paused_and_a_skipped_time_is_run_afterwards(page, service):
    service.apply(SHOP)
    follow(page, "Pauses")
    follow(page, "Pause or plan maintenance")
    follow(page, "Pause the project “shop”")
    page.get_by_label("Reason").fill("Stocktaking")
    until = page.locator("[name=until]")
    until.first.fill(str(date.today() + timedelta(days=3)))
    until.last.fill("09:00")
    expect(page.locator("#effects")).to_contain_text("poller")
    press(page, "Pause")
    expect(page.locator("#pauses")).to_contain_text("Stocktaking")
    follow(page, "The project “shop”")
    skipped = page.locator("#passed-over li").first
    expect(skipped).to_contain_text("poller")
    press(page, "End the pause of the project “shop”")
    confirm(page, "End now")
    expect(page.get_by_text("Ended the pause")).to_be_visible()
    press(skipped, "Run now")
    expect(skipped).to_contain_text("Succeeded")

    from_menu(page, "reporter", "Skip or move a time…")
    press(page.locator("#times li").first, "Skip")
    expect(page.locator("#changes")).to_contain_text("is skipped")
    from_menu(page, "reporter", "Backfill…")
    page.get_by_label("From").fill("2020-01-01")
    page.get_by_label("To", exact=True).fill("2022-12-31")
    expect(page.locator("#fills")).to_contain_text("It makes 3 runs")
    press(page, "Start backfill")
    expect(page.locator("#list").get_by_text("Succeeded", exact=True)).to_have_count(3)

    from_menu(page, "poller", "Plan maintenance…")
    page.get_by_label("Name").fill("Patching")
    expect(page.locator("#effects")).to_contain_text("It holds times of 1 job")
    press(page, "Save window")
    follow(page, "Freeze everything")
    press(page, "Freeze")
    expect(page.locator("#banner")).to_contain_text("Everything is frozen")
