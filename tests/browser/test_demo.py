import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import confirm, follow, press

pytestmark = pytest.mark.one_database


@pytest.fixture
def service(idle_service, tmp_path):
    """The demo, started where the environment names a real installation."""
    real, scratch = tmp_path / "home", tmp_path / "scratch"
    scratch.mkdir()
    idle_service.environment |= {
        "ROTA_DATABASE_URL": f"sqlite:///{real}.sqlite3",
        "TMPDIR": str(scratch),
    }
    yield idle_service.start("--days", "2", command="demo")
    assert list(scratch.glob("rota-demo-*/rota.sqlite3"))
    idle_service.stop()
    assert not list(tmp_path.glob("home*")) and not list(scratch.glob("rota-demo-*"))


def test_last_nights_failure_is_found_read_and_restarted_from_the_failed_step(page):
    page.goto("/")
    expect(page.locator("#demo")).to_contain_text("generated")
    failing = page.get_by_role("listitem").filter(has_text="Step “load” failed")
    failing = failing.filter(has_text="Nightly load")  # once a quarter, the full reload fails too
    failing.get_by_role("link", name=re.compile(r"Run #\d+")).click()

    error = page.locator("#reason")
    expect(error).to_contain_text("lock timeout on table orders")
    expect(error).to_contain_text("Generated for the demo.")
    follow(page, "What changed since the last success?")
    expect(page.locator("#changes ins")).to_have_text("+ default: 5000")
    follow(page, "Show its output")
    expect(page.get_by_role("log").locator(".line").last).to_contain_text("lock timeout")

    press(page, "Restart from “load”")
    confirm(page, "Restart")
    expect(page.locator("#heading")).to_contain_text("Succeeded", timeout=90_000)
    expect(page.get_by_role("log")).to_contain_text("merged partition 12 of 12")
    expect(page.get_by_role("log")).not_to_contain_text("Reading eu orders")
    expect(page.locator("main")).not_to_contain_text("Generated")
    page.get_by_role("link", name="Child run").click()
    expect(page.get_by_role("log")).to_contain_text("Refreshed margins")
    page.get_by_role("link", name="Parent run").click()
    page.get_by_role("link", name="Restart of").click()
    expect(page.locator("#summary")).to_contain_text("Restarted as")
