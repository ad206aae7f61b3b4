import pytest
from playwright.sync_api import expect

from tests.browser.steps import confirm, follow, press

pytestmark = pytest.mark.one_database


def test_an_operation_is_built_scheduled_copied_and_deleted(page, service, errors):
    service.apply("project: shop")
    follow(page, "Operations")
    follow(page, "New operation")
    page.get_by_label("Name", exact=True).fill("report")
    page.get_by_label("Command", exact=True).fill("echo later")
    press(page, "Add step")
    added = page.locator("[id='row-steps.1']")
    expect(added.get_by_label("Step name")).to_be_focused()
    page.keyboard.type("prepare")
    added.get_by_label("Command", exact=True).fill("echo earlier")
    press(page, "Move up: step 2")
    expect(page.get_by_label("Step name").first).to_have_value("prepare")
    press(page, "Create operation")
    expect(page.locator("#details pre")).to_have_text(["echo earlier", "echo later"])

    follow(page, "New schedule")
    page.get_by_label("Name").fill("mornings")
    page.get_by_label("Start date").fill("2099-01-01")
    press(page, "Create schedule")
    press(page, "Remove report (mornings)")
    confirm(page, "Delete job")
    expect(page.locator("#jobs")).to_contain_text("It has no schedule")
    page.get_by_label("Schedule to assign").select_option(label="mornings")
    press(page, "Assign")
    expect(page.locator("#jobs")).to_contain_text("Every day at 09:00")

    press(page, "More for report")
    press(page, "Copy")
    page.get_by_label("Name", exact=True).fill("second")
    press(page, "Save")
    press(page, "More for second")
    press(page, "Delete")
    confirm(page, "Delete operation")
    expect(page.locator("#list td.name")).to_have_text(["report"])
    # A refresh of the copy's page may have been under way.
    errors[:] = [error for error in errors if "404" not in error]
