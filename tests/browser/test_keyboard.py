"""The main flows with no pointer at all."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.one_database

MOST_STOPS = 60
_HAS_FOCUS = "element => element === document.activeElement"


def reach(control, key="Tab"):
    """Presses the key until the control has the focus, which must show."""
    control.wait_for(state="attached")  # it may be on a page that is still to come
    control.page.wait_for_load_state()
    for _ in range(MOST_STOPS):
        if control.evaluate(_HAS_FOCUS):
            break
        control.page.keyboard.press(key)
    expect(control).to_be_focused()
    expect(control).to_have_css("outline-style", "solid")


def use(scope, role, name, key="Tab"):
    control = scope.get_by_role(role, name=name, exact=True).first
    reach(control, key)
    control.page.keyboard.press("Enter")


def test_a_job_is_made_run_restarted_switched_off_and_deleted(page):
    keys, dialog = page.keyboard, page.get_by_role("dialog")
    use(page, "link", "Skip to the content")
    use(page, "link", "New job")
    reach(page.get_by_label("Command"))
    keys.type("exit 3")
    keys.press("Tab")
    keys.type("failer")
    use(page, "button", "Every hour")
    expect(page.get_by_label("Every", exact=True)).to_have_value("1h")
    use(page, "button", "Create job")
    expect(page.locator("#list")).to_contain_text("Failed")
    use(page, "link", "Skip to the content")
    use(page, "button", "Run now")
    use(page, "link", "#2")
    use(page, "button", "Restart")
    use(dialog, "button", "Restart")
    expect(page.locator("#summary")).to_contain_text("Restart of")

    page.wait_for_load_state()
    keys.press("Control+k")
    keys.type("jobs\n")
    switch = page.get_by_role("switch", name="Job failer")
    reach(switch)
    keys.press("Space")
    expect(switch).not_to_be_checked()
    expect(switch).to_be_focused()

    more = page.get_by_role("button", name="More for failer")
    use(page, "button", "More for failer")
    reach(page.get_by_role("button", name="Delete"), "ArrowUp")
    keys.press("Tab")
    expect(page.locator(".menu")).to_be_hidden()
    use(page, "button", "More for failer", "Shift+Tab")
    use(page, "button", "Delete", "ArrowDown")
    expect(dialog.get_by_role("button", name="Go back")).to_be_focused()
    keys.press("Escape")
    expect(more).to_be_focused()

    reach(page.get_by_label("Select all"), "Shift+Tab")
    for key in "ArrowDown", "Space", "Enter":
        keys.press(key)
    expect(page.get_by_role("button", name="Enable")).to_be_focused()
    use(page, "button", "Delete")
    use(dialog, "button", "Delete 1 job")
    expect(switch).to_be_hidden()
