import pytest
from playwright.sync_api import expect

from tests.alerts.conftest import webhook  # noqa: F401
from tests.browser.steps import follow, press, without_reloading
from tests.support.service import eventually

pytestmark = pytest.mark.one_database


def test_a_failure_reaches_a_channel_and_the_inbox_and_recovery_closes_its_task(
    page,
    service,
    webhook,  # noqa: F811
    tmp_path,
):
    service.apply(f"""
project: shop
operations:
  load: {{steps: [{{name: run, kind: command, command: "echo disk full; test -e {tmp_path}/ok"}}]}}
""")
    follow(page, "Channels")
    follow(page, "New channel")
    page.get_by_label("Name").fill("on-call")
    page.get_by_label("Apprise URL").fill(webhook.url)
    page.get_by_label("shop").check()
    press(page, "Create channel")
    press(page, "Send test to on-call")
    expect(page.get_by_text("Sent a test to on-call.")).to_be_visible()

    follow(page, "Projects")
    follow(page, "shop")
    follow(page, "Setup")
    follow(page, "Alerts")
    follow(page, "Edit alerts")
    press(page, "Add alert")
    for label in ("Failure", "Recovery", "on-call", "Open a task"):
        page.get_by_label(label, exact=True).check()
    press(page, "Save")
    follow(page, "Setup")
    follow(page, "Alerts")
    expect(page.locator("#alerts")).to_contain_text("On failure, recovery")

    follow(page, "Tasks")
    with without_reloading(page):
        assert service.rota("run", "shop/load", "--wait").returncode == 1
        expect(page.locator("#inbox-count")).to_have_text("1 open")
        expect(page.locator("#list")).to_contain_text("shop/load in default failed")
    eventually(lambda: len(webhook.posts) == 2)
    assert f"{service.url}/runs/1/" in webhook.posts[1]["message"]
    follow(page, "shop/load in default failed")
    expect(page.locator("#reason")).to_contain_text("disk full")
    page.get_by_label("Your comment").fill("Clearing the disk")
    press(page, "Take")
    expect(page.locator("#comments")).to_contain_text("Took this task.")
    press(page, "Comment")
    expect(page.locator("#comments li").last).to_contain_text("Clearing the disk")
    with without_reloading(page):
        (tmp_path / "ok").touch()
        service.rota("run", "shop/load")
        expect(page.locator("#resolution")).to_contain_text("Run 2 succeeded.")
        expect(page.locator("#inbox-count")).to_be_empty()
    eventually(lambda: webhook.posts[-1]["title"].endswith("has recovered"))
