from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.browser.steps import confirm, follow, press, without_reloading

pytestmark = pytest.mark.one_database

SHOP = """
project: shop
operations:
  export: {steps: [{name: run, kind: command, command: exit 3}]}
schedules:
  yearly: {timezone: UTC, triggers: [{kind: cron, expression: "0 6 1 7 *"}]}
  hourly: {timezone: UTC, triggers: [{kind: cron, expression: "0 * * * *"}]}
jobs:
  exporter: {operation: export, schedule: yearly, tags: [Nightly]}
"""
ROWS_ON_SCREEN = """() => [...document.querySelectorAll("tbody tr")]
    .filter((row) => row.getBoundingClientRect().bottom <= innerHeight).length"""


def find(page, text):
    page.keyboard.press("Control+k")
    page.keyboard.type(text)


def test_a_project_is_paused_until_monday_from_a_phone(page, service):
    service.apply(SHOP.replace("schedule: yearly", "schedule: hourly").replace("exit 3", "exit 0"))
    today = datetime.now(ZoneInfo("Europe/Paris")).date()
    monday = today + timedelta(days=7 - today.weekday())
    page.set_viewport_size({"width": 390, "height": 844})
    expect(page.locator("#coming")).to_contain_text("exporter")
    expect(page.get_by_role("link", name="Projects")).to_be_hidden()
    press(page, "Menu")
    follow(page, "Projects")
    follow(page, "shop")
    press(page, "More for shop")
    follow(page, "Pause…")
    page.get_by_label("Reason").fill("Stocktaking")
    page.locator("[name=until]").first.fill(str(monday))
    page.locator("[name=until]").last.fill("09:00")
    expect(page.locator("#effects")).to_contain_text("exporter")
    press(page, "Pause")
    end = page.locator("#pauses time").last
    expect(end).to_have_attribute("title", f"{monday} 09:00:00 Europe/Paris")
    follow(page, "Rota")
    expect(page.locator("#coming")).to_contain_text("No job that is switched on")
    press(page, "Menu")
    follow(page, "Jobs")
    expect(page.locator("#list")).to_contain_text("Held by project")


def test_a_failure_is_acknowledged_and_jobs_are_found_and_disabled_together(page, service):
    job = "{operation: export, schedule: yearly, tags: [bulk], description: Copies rows}"
    service.apply(SHOP + "".join(f"  job {n}: {job}\n" for n in range(55)))
    assert "nightly" in service.rota("export", "shop").stdout
    page.set_viewport_size({"width": 1440, "height": 900})
    with without_reloading(page):
        service.rota("run", "shop/export")
        expect(page.locator("#failing")).to_contain_text("export")
        press(page, "Acknowledge export")
        expect(page.get_by_text("Nothing needs attention")).to_be_visible()

    find(page, "nightly")
    expect(page.locator("#hits a")).to_have_text(["exporterJob in shop"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="exporter")).to_be_visible()
    page.wait_for_load_state()
    find(page, "jobs\n")
    expect(page.locator("tbody tr")).to_have_count(25)
    page.wait_for_load_state()
    assert page.evaluate(ROWS_ON_SCREEN) >= 20

    page.get_by_label("Tag").select_option("bulk")
    expect(page.locator("#list")).not_to_contain_text("exporter")
    page.get_by_label("Select job 0").check()
    page.get_by_label("All that match").check()
    press(page, "Disable")
    confirm(page, "Disable 55 jobs")
    expect(page.locator("#list").get_by_text("Switched off")).to_have_count(25)
