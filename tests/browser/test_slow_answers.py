"""Answers that overtake one another."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press
from tests.browser.test_today import SHOP
from tests.support.service import eventually

pytestmark = pytest.mark.one_database


class Holdup:
    """Keeps from the server what a page's scripts post, and their refreshes of the home page."""

    def __init__(self, page):
        self._page, self._held, self._is_over = page, [], False
        page.route(lambda url: "/static/" not in url, self._hold)

    def take(self, method):
        def found():
            self._page.evaluate("0")  # Playwright calls `_hold` only while it is being used
            return next((each for each in self._held if each.request.method == method), None)

        self._held.remove(route := eventually(found))
        return route

    def end(self):
        self._is_over = True
        for route in self._held:
            route.continue_()

    def _hold(self, route):
        request = route.request
        is_wanted = request.method == "POST" or urlsplit(request.url).path == "/"
        if self._is_over or request.resource_type != "xhr" or not is_wanted:
            route.continue_()
        else:
            self._held.append(route)


def test_a_preview_catches_up_with_what_was_typed_while_it_was_being_made(page, service):
    service.apply("project: shop")
    page.goto("/schedules/new/")
    holdup, time = Holdup(page), page.get_by_role("textbox", name="Time", exact=True)
    time.fill("10:00")
    first = holdup.take("POST")
    time.fill("11:00")
    # Timers go off in order, so this one follows the preview's.
    page.evaluate("new Promise((resume) => setTimeout(resume, 200))")
    holdup.end()
    first.continue_()
    expect(page.locator("#outlook h3")).to_have_text("Every day at 11:00")


def test_an_action_is_answered_though_a_refresh_would_take_its_button_away(page, service):
    service.apply(SHOP)
    service.rota("run", "shop/export")
    expect(page.locator("#failing")).to_contain_text("export")
    page.goto("about:blank")  # so that no refresh of the earlier page is caught
    holdup = Holdup(page)
    page.goto("/")
    refresh = holdup.take("GET")
    press(page, "Acknowledge export")
    action = holdup.take("POST")
    answer = action.fetch()
    page.evaluate("""document.getElementById("main").addEventListener(
        "htmx:afterRequest", () => (window.isRefreshed = true))""")
    refresh.continue_()
    eventually(lambda: page.evaluate("window.isRefreshed"))
    action.fulfill(response=answer)
    holdup.end()
    expect(page.locator("#toasts")).to_contain_text("Acknowledged")
    expect(page.get_by_text("Nothing needs attention")).to_be_visible()
