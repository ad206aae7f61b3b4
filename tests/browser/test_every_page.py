"""One page of each route, as axe and a phone see it."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import URLPattern, get_resolver, reverse
from playwright.sync_api import expect

from tests.browser.crawl import crawl, route_of
from tests.browser.steps import press

pytestmark = pytest.mark.one_database

PROJECTS = Path(__file__).parents[2] / "console/demo/projects"
DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
# A form or a key leads to these, and no link.
UNLINKED = ["/search/?q=load"]
EXEMPT = {
    "not a page": "health health-web metrics banner tasks-count run-log attempt-log",
    "a download": "run-download project-export",
    "only a redirect": "sign-in-sso sign-in-sso-return project-deployments",
    "the page of `task`, as its form posts to it": "task-comment",
    "needs a second release, and is the review of `promote`": "roll-back",
    "the same address as `project`": "project-operations",
    "needs a broker, and is the form of `fleet-new`": "fleet-edit",
    "needs a second factor, and is a form like `account-password`": (
        "account-factor-codes account-factor-remove"
    ),
    "needs a second factor or mail, and is a form like `sign-in`": (
        "sign-in-code password-forgotten password-reset"
    ),
    "is gone once somebody is signed in, and is a form like `sign-in`": "setup",
}
# What a theme or a width can change. The other rules read the markup, which stays the same.
RULES_OF_LOOKS = [
    "color-contrast",
    "link-in-text-block",
    "scrollable-region-focusable",
    "button-name",
    "link-name",
]
_SERIOUS = """async ([context, options]) => {
    const { violations } = await axe.run(context, { ...options, resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
_OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture
def service(idle_service, tmp_path):
    return idle_service.start("--days", "2", "--folder", tmp_path / "demo", command="demo")


def faults_of(page, *, with_sidebar=False):
    """In the light theme on a desktop, then in the dark one on a phone, without loading again."""
    page.evaluate(Axe().axe_script)
    context = {"exclude": [] if with_sidebar else [".sidebar"]}
    for size, theme, options in (
        (DESKTOP, "light", {}),
        (PHONE, "dark", {"runOnly": RULES_OF_LOOKS}),
    ):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        faults = page.evaluate(_SERIOUS, [context, options])
        if overflow := page.evaluate(_OVERFLOW):
            faults.append(f"scrolls sideways by {overflow}px")
        yield from (f"{page.url} ({theme}, {size['width']}px): {fault}" for fault in faults)


def add_what_the_demo_lacks(page, service):
    channel = {"Name": "on-call", "Apprise URL": service.url.replace("http", "json")}
    for route, fields in ("channel-new", channel), ("user-group-new", {"Name": "night shift"}):
        page.goto(reverse(route))
        for label, value in fields.items():
            page.get_by_label(label, exact=True).fill(value)
        page.keyboard.press("Enter")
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


def takes_only_posts(page, pattern):
    keys = dict.fromkeys(pattern.pattern.converters, 1)
    return page.request.get(reverse(pattern.name, kwargs=keys)).status == 405


@pytest.mark.timeout(900)
def test_no_page_has_a_serious_violation_or_scrolls_sideways(page, service):
    add_what_the_demo_lacks(page, service)
    exempt = " ".join(EXEMPT.values()).split()
    seen, faults = {"sign-in", *exempt}, []
    for _ in open_what_has_no_address(page, service):
        faults += faults_of(page)
    for route in crawl(page, "/", *UNLINKED, but=seen):
        seen.add(route)
        faults += faults_of(page, with_sidebar=route == "home")

    patterns = [each for each in get_resolver().url_patterns if isinstance(each, URLPattern)]
    assert set(exempt) <= {each.name for each in patterns}
    unseen = [each for each in patterns if each.name not in seen]
    faults += [f"no link leads to {p.name}" for p in unseen if not takes_only_posts(page, p)]

    press(page, "Menu")
    press(page, "Sign out")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert route_of(page.url) == "sign-in"
    faults += faults_of(page)
    assert not faults, "\n".join(faults)
