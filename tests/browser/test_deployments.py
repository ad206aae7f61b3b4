import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press

pytestmark = pytest.mark.one_database

FILE = """
project: shop
operations:
  load: {steps: [{name: run, kind: command, command: echo first}]}
  ping: {steps: [{name: run, kind: command, command: "true"}]}
schedules:
  rare: {triggers: [{kind: once, at: 2099-01-01T00:00}]}
jobs:
  nightly: {operation: load, schedule: rare, environment: Production}
"""


def test_a_job_is_deployed_edited_and_rolled_back(page, service):
    def output():
        return service.rota("run", "shop/load", "--env", "Production", "--wait").stdout

    follow(page, "Environments")
    follow(page, "New environment")
    page.get_by_label("Name").fill("Production")
    press(page, "Create environment")
    expect(page.get_by_text("Deploys by hand")).to_be_visible()
    service.apply(FILE)
    follow(page, "Jobs")
    follow(page, "Not deployed")
    page.get_by_label("Select load").check()
    press(page, "Deploy selected")
    expect(page.locator("#release-1")).to_contain_text("Deployed 1 operation and 1 job")

    # The page refreshes, but leaves alone the diff that is being read.
    service.apply(FILE.replace("first", "second").replace("2099", "2098"))
    expect(page.locator("#list")).to_contain_text("1 of 2")
    expect(page.locator("#review")).not_to_contain_text("second")
    press(page, "Deploy all")
    expect(page.get_by_text("no longer those that you saw")).to_be_visible()
    expect(page.get_by_role("insertion").first).to_contain_text("echo second")
    assert "first" in output()
    press(page, "Deploy all")
    expect(page.get_by_text("Production runs all that is saved")).to_be_visible()
    assert "second" in output()

    follow(page, "Roll back to release 1")
    press(page, "Roll back")
    expect(page.locator("#release-3")).to_contain_text("In force")
    assert "first" in output()
    follow(page, "Jobs")
    expect(page.get_by_role("row").filter(has_text="nightly")).to_contain_text("Undeployed changes")
