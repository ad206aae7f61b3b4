import pytest
from playwright.sync_api import expect

from tests.browser.steps import confirm, follow, press, waiting_for, without_reloading

pytestmark = pytest.mark.one_database


def define(service, count=2, command="echo hello"):
    """Jobs named job-00, job-01 and so on, which share a schedule that is far from due."""
    names = [f"job-{number:02}" for number in range(count)]
    step = f"{{name: run, kind: command, command: {command!r}}}"
    service.apply(
        "\n".join(
            [
                "project: shop",
                "schedules:",
                "  rare: {triggers: [{kind: once, at: 2099-01-01T00:00}]}",
                "operations:",
                *(f"  {name}: {{steps: [{step}]}}" for name in names),
                "jobs:",
                *(f"  {name}: {{operation: {name}, schedule: rare}}" for name in names),
            ]
        )
    )


def row(page, name):
    return page.get_by_role("row").filter(has_text=name)


def test_toggles_hold_jobs_and_run_now_still_works(page, service):
    define(service)
    follow(page, "Jobs")
    with without_reloading(page):
        page.get_by_role("switch", name="Job job-00").click()
        expect(row(page, "job-00")).to_contain_text("Switched off")
        press(page, "Run job-00 now")
        confirm(page, "Run now")
        expect(row(page, "job-00")).to_contain_text("Succeeded")

    follow(page, "Schedules")
    page.get_by_role("switch", name="Schedule rare").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(["job-00", "job-01"])
    confirm(page, "Switch off")
    expect(page.get_by_role("switch", name="Schedule rare")).not_to_be_checked()
    follow(page, "Jobs")
    expect(row(page, "job-01")).to_contain_text("Held by schedule")


def test_a_running_run_is_cancelled_from_its_page(page, service, tmp_path):
    define(service, command=f"echo begun; {waiting_for(tmp_path / 'never')}")
    press(page, "Run job-00 now")
    follow(page, "Open")
    expect(page.get_by_role("log")).to_have_text("begun")
    with without_reloading(page):
        press(page, "Cancel run")
        confirm(page, "Cancel run")
        expect(page.locator("#heading")).to_contain_text("Cancelled")
        expect(page.locator("#reason")).to_contain_text("ada")


def test_a_refresh_keeps_selection_focus_scroll_and_an_open_menu(page, service):
    define(service, 25)
    follow(page, "Jobs")
    page.get_by_label("Select job-23").check()
    page.get_by_label("Select job-24").check()
    press(page, "More for job-24")
    row(page, "job-23").locator(".words").select_text()
    state = "[scrollY, `${getSelection()}`, document.activeElement.outerHTML.slice(0, 200)]"
    before = page.evaluate(state)
    assert all(before)

    service.rota("disable", "shop", "--operation", "job-24")
    service.rota("disable", "shop", "--job", "job-23")
    expect(row(page, "job-24")).to_contain_text("Held by operation")
    expect(row(page, "job-23")).to_contain_text("Switched off")
    assert page.evaluate(state) == before
    expect(page.get_by_role("link", name="Edit")).to_be_visible()
    expect(page.get_by_label("Select job-23")).to_be_checked()

    page.keyboard.press("Escape")
    press(page, "Delete")
    confirm(page, "Delete 2 jobs")
    expect(page.locator("tbody tr")).to_have_count(23)
    expect(page.locator("#selection")).to_be_hidden()

    page.get_by_label("Search").press_sequentially("job-07")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.get_by_label("Search")).to_be_focused()
    assert page.url.endswith("/jobs/?q=job-07")


def test_a_page_says_when_the_service_is_away_and_then_catches_up(page, service, errors):
    follow(page, "Jobs")
    notice = page.get_by_text("The connection to Rota is lost")
    with without_reloading(page):
        service.stop()
        expect(notice).to_be_visible()
        define(service)
        service.start()
        expect(row(page, "job-01")).to_be_visible()
        expect(notice).to_be_hidden()
    errors.clear()  # the browser logs each try at the stopped service


def test_only_a_signed_in_page_hears_of_changes(page):
    opens = """new Promise((answer) => {
        const socket = new WebSocket(`ws://${location.host}/live/`);
        socket.onopen = () => answer(true);
        socket.onclose = () => answer(false);
    })"""
    assert page.evaluate(opens)
    press(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert not page.evaluate(opens)
