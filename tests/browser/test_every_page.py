"""One page of each route, as axe and a phone see it."""

import re
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

import pytest
from django.urls import URLPattern, get_resolver, reverse
from playwright.sync_api import expect

from tests.agents.test_email import inbox  # noqa: F401
from tests.browser.crawl import crawl, route_of
from tests.browser.inspection import DESKTOP, faults_of
from tests.browser.steps import follow, press
from tests.sign_in.conftest import PASSWORD, app_code
from tests.support.service import eventually

pytestmark = pytest.mark.one_database

PROJECTS = Path(__file__).parents[2] / "console/demo/projects"
# A form or a key leads to these, and no link.
UNLINKED = ["/search/?q=load"]
EXEMPT = {
    "not a page": "health health-web metrics banner tasks-count run-log attempt-log",
    "a download": "run-download project-export",
    "only a redirect": "sign-in-sso sign-in-sso-return project-deployments",
    "the page of `task`, as its form posts to it": "task-comment",
    "the same address as `project`": "project-operations",
}


@pytest.fixture
def service(idle_service, tmp_path, inbox):  # noqa: F811
    """The demo's data under `rota serve`, since `rota demo` takes no mail server."""
    idle_service.start("--days", "2", "--folder", tmp_path / "demo", command="demo").stop()
    own = {"ROTA_HOME": str(tmp_path / "demo"), "ROTA_EMAIL_URL": inbox.grants["mail_url"]}
    idle_service.environment |= own
    return idle_service.start()


@pytest.fixture
def faults_of_setup(browser, service):
    """The page is gone once there is an administrator."""
    with browser.new_page() as page:
        page.goto(service.setup_link)
        assert route_of(page.url) == "setup"
        return list(faults_of(page))


def send(page, **typed):
    for name, text in typed.items():
        page.locator(f"[name={name}]").fill(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def add_what_the_demo_lacks(page, service):
    for route, typed in {
        "channel-new": {"name": "on-call", "url": service.url.replace("http", "json")},
        "user-group-new": {"name": "night shift"},
        # No job uses it, so its broker is never called.
        "fleet-new": {"name": "fleet", "broker": service.url.replace("http", "redis")},
    }.items():
        page.goto(reverse(route))
        send(page, **typed)
        expect(page.locator(".toast")).to_be_visible()


def open_what_has_no_address(page, service):
    """Yields while each dialog, bar or review is on show."""
    page.set_viewport_size(DESKTOP)
    page.goto(reverse("jobs"))
    page.locator("[data-select-all]").check()
    yield
    press(page.locator("#selection"), "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("Nightly load")
    yield
    page.keyboard.press("Escape")
    page.keyboard.press("Control+k")
    page.keyboard.type("nightly")
    expect(page.locator("#hits")).to_contain_text("Nightly load")
    yield
    page.goto("/")
    page.get_by_role("link", name="Run #").first.click()
    press(page, "Mark as succeeded")
    expect(page.get_by_role("dialog")).to_be_visible()
    yield
    page.goto(reverse("project-upload"))
    file = service.folder / "platform.yaml"
    file.write_text((PROJECTS / file.name).read_text().replace("0 3 * * *", "0 4 * * *"))
    page.get_by_label("File", exact=True).set_input_files(file)
    expect(page.get_by_role("button", name="Apply")).to_be_visible()
    yield


def review_a_rollback(page):
    page.goto("/")
    page.locator("#undeployed").get_by_role("link", name="Review").click()
    press(page, "Deploy all")
    with page.expect_navigation(url="**/1/"):
        follow(page, "Roll back to release 1")
    yield


def secure_the_account_and_come_back(page, inbox):  # noqa: F811
    """Yields on each page of the second factor, of a forgotten password and of signing in."""
    page.goto(reverse("users"))
    follow(page, "ada")
    follow(page, "Edit")
    send(page, email="ada@example.com")
    page.goto(reverse("account-factor"))
    code = app_code(page.locator("#key").inner_text(), datetime.now(UTC))
    send(page, password=PASSWORD, code=code)
    expect(page.locator("#codes")).to_be_visible()
    yield
    for route in "account-factor-codes", "account-factor-remove":
        page.goto(reverse(route))
        yield
    press(page, "Menu")
    with page.expect_navigation():
        press(page, "Sign out")
    yield
    send(page, username="ada", password=PASSWORD)
    yield
    page.goto(reverse("password-forgotten"))
    yield
    send(page, email="ada@example.com")
    yield
    letter = eventually(lambda: inbox)[0][1].get_content()
    page.goto(re.search(r"http://\S+", letter)[0])
    expect(page.get_by_role("button", name="Set password")).to_be_visible()
    yield


def takes_only_posts(page, pattern):
    keys = dict.fromkeys(pattern.pattern.converters, 1)
    return page.request.get(reverse(pattern.name, kwargs=keys)).status == 405


@pytest.mark.timeout(600)
def test_no_page_has_a_serious_violation_or_scrolls_sideways(
    faults_of_setup,
    page,
    service,
    inbox,  # noqa: F811
):
    add_what_the_demo_lacks(page, service)
    exempt = " ".join(EXEMPT.values()).split()
    seen, faults = {"setup", *exempt}, faults_of_setup
    for _ in open_what_has_no_address(page, service):
        faults += faults_of(page)
    page.goto("/")
    for route in crawl(page, "/", *UNLINKED, but={"sign-in", *seen}):
        seen.add(route)
        faults += faults_of(page, with_frame=route == "home")
    patterns = [each for each in get_resolver().url_patterns if isinstance(each, URLPattern)]
    assert set(exempt) <= {each.name for each in patterns}
    unlinked = [p.name for p in patterns if p.name not in seen and not takes_only_posts(page, p)]
    for _ in chain(review_a_rollback(page), secure_the_account_and_come_back(page, inbox)):
        seen.add(route_of(page.url))
        faults += faults_of(page)
    faults += [f"nothing leads to {route}" for route in unlinked if route not in seen]
    assert not faults, "\n".join(faults)
