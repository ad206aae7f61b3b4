import pytest
from playwright.sync_api import expect

from tests.browser.steps import confirm, follow, press

pytestmark = pytest.mark.one_database

PROJECT = """
project: warehouse
operations:
  ping: {steps: [{name: ping, kind: command, command: 'echo pong "$@"'}]}
  tidy: {steps: [{name: tidy, kind: python, function: "platform:python_version"}]}
  load:
    data_window: true
    settings:
      HISTORICALSTARTDATE: {type: date, default: 2020-01-01}
      SIZE: {type: integer, default: 500, description: Rows in each batch}
      MODE: {type: choice, choices: [full, quick], default: quick}
    steps:
      - {name: check, kind: command, command: 'exit 3', when: SIZE > 1000}
      - {name: extract, kind: command, command: 'echo "$SIZE from $ROTA_WINDOW_START"'}
      - {name: announce, kind: operation, operation: ping}
schedules:
  nights: {start_date: 2099-01-01, triggers: [{kind: daily, times: ["01:30"]}]}
"""


def test_an_operation_is_reordered_given_a_profile_run_and_restarted(page, service):
    service.apply(PROJECT)
    follow(page, "Operations")
    follow(page, "load")
    follow(page, "Edit")
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.locator("[id='row-steps.1'] [data-handle]").drag_to(page.locator("[id='row-steps.0']"))
    expect(page.locator("[id='row-steps.1'] h3")).to_have_text("Step 1")
    page.get_by_role("group", name="Setting 3").get_by_label("Name").fill("DEPTH")
    press(page, "Save")
    expect(page.locator("#steps h3")).to_have_text(["extract", "check", "announce"])
    page.set_viewport_size({"width": 1280, "height": 800})

    follow(page, "New profile")
    page.get_by_label("Name", exact=True).fill("big")
    page.get_by_label("SIZE").fill("5000")
    press(page, "Add step")
    page.get_by_label("Place").select_option("before extract")
    page.get_by_label("Step name").fill("prepare")
    page.get_by_label("Command", exact=True).fill("echo prepared")
    expect(page.locator("#resulting li").first).to_contain_text("prepare")
    press(page, "Create profile")

    press(page, "Set the mark in default")
    page.get_by_label("Loaded up to", exact=True).fill("2021-01-01")
    page.get_by_label("time of day").click()
    page.get_by_role("option", name="00:30").click()
    confirm(page, "Set mark")
    expect(page.locator("#marks")).to_contain_text("1 Jan 2021 00:30 CET")

    press(page, "Run now")
    page.get_by_label("Override profile").select_option("big")
    expect(page.locator("[id='line-values.SIZE']")).to_contain_text("5000")
    page.get_by_label("Run type").select_option("partial")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("From", exact=True).fill("2021-02-03")
    dialog.get_by_label("To", exact=True).fill("2021-02-04")
    dialog.get_by_label("Time zone").fill("Asia/Tokyo")
    expect(dialog.locator("#window")).to_contain_text("5 Feb 2021 00:00 JST")
    confirm(page, "Run now")
    follow(page, "Open")
    expect(page.locator("#heading")).to_contain_text("Failed")
    follow(page, "extract")
    expect(page.get_by_role("log")).to_contain_text("5000 from 2021-02-02T15:00:00")
    expect(page.get_by_role("log")).not_to_contain_text("prepared")

    press(page, "Restart")
    dialog.get_by_label("Steps").select_option("after")
    confirm(page, "Restart")
    expect(page.locator("#heading")).to_contain_text("Succeeded")
    page.get_by_role("link", name="Child run").click()
    expect(page.locator("#figures")).to_contain_text("Child of")


def test_operations_are_picked_for_a_schedule_and_run_from_the_dialog(page, service):
    service.apply(PROJECT)
    follow(page, "Schedules")
    follow(page, "nights")
    follow(page, "Add operations")
    page.locator("[data-pick=tidy]").drag_to(page.locator(".drop-here"))
    page.locator("[data-pick=load]").dblclick()
    page.get_by_label("ping").check()
    press(page, "Add ticked")
    expect(page.locator(".item-card h3")).to_have_text(["tidy", "load", "ping"])
    page.get_by_label("SIZE").fill("7")
    press(page, "Add to schedule")
    expect(page.locator("#jobs h3")).to_have_text(["load", "ping", "tidy"])
    follow(page, "load (nights)")
    expect(page.locator("#figures")).to_contain_text("SIZE=7")
    follow(page, "Edit")

    follow(page, "History")
    press(page, "Run…")
    page.get_by_role("dialog").get_by_label("Operation").select_option(label="load")
    expect(page.locator("#window")).to_contain_text("no mark yet")
    confirm(page, "Run now")
    expect(page.locator("#list .badge")).to_have_text(["Succeeded", "Succeeded"])
