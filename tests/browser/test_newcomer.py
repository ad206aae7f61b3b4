import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press, waiting_for, without_reloading

pytestmark = pytest.mark.one_database


def test_the_first_run_appears_streams_and_ends_without_a_reload(page, tmp_path):
    follow(page, "New job")
    gate = tmp_path / "gate"
    page.get_by_label("Command").fill(f"echo '<b>one'; {waiting_for(gate)}; echo two")
    press(page, "Create job")
    expect(page.locator("#box-name")).to_contain_text("This is required")
    expect(page.get_by_label("Name")).to_be_focused()
    page.get_by_label("Name").fill("hello")
    press(page, "Wait instead of skipping")
    expect(page.get_by_label("Wait for the previous run")).to_have_value("unlimited")
    press(page, "Create job")

    expect(page.get_by_role("heading", name="hello")).to_be_visible()
    with without_reloading(page):
        expect(page.get_by_role("log")).to_have_text("<b>one")
        expect(page.locator("#list")).to_contain_text("Running")
        gate.touch()
        expect(page.get_by_role("log").locator(".line")).to_have_text(["<b>one", "two"])
        expect(page.locator("#list")).to_contain_text("Succeeded")

    follow(page, "#1")
    expect(page.locator("#steps")).to_contain_text("Exit code 0")
    expect(page.locator("#banner")).to_be_empty()


def test_a_form_shows_that_it_is_being_posted_and_a_double_click_posts_it_once(page):
    posts = []

    def answer_nothing(route):
        """With this answer the browser stays on the page, as it does while it waits."""
        posts.append(route.request.method)
        route.fulfill(status=204)

    page.goto("/projects/new/")
    page.route("**/projects/new/", answer_nothing)
    button = page.get_by_role("button", name="Create project")
    with page.expect_response("**/projects/new/"):
        button.dblclick(delay=100)
    expect(button).to_have_attribute("aria-busy", "true")
    expect(page.locator("html")).to_have_css("cursor", "progress")
    assert posts == ["POST"]
