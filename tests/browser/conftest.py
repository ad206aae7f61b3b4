import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import create_administrator
from tests.support.databases import unavailable

PATIENCE_MS = 20_000
# Of a form, and of a page's refreshes and socket between the end of its session and the next page.
_REFUSALS = re.compile(r"status of (422|401)|Error Code 401|response code: 403|^\[object Event\]$")
# Playwright is quicker than any hand, and would use a control before the page's scripts have come.
# It does wait for one that is disabled.
_DISABLED_UNTIL_LOADED = """
new MutationObserver((_, observer) => {
    if (!document.documentElement) return;
    observer.disconnect();
    document.documentElement.ariaDisabled = "true";
}).observe(document, { childList: true });
addEventListener("load", () => (document.documentElement.ariaDisabled = null));
"""


@pytest.fixture(scope="package")
def browser():
    """Not for the whole session: Django refuses queries while Playwright's event loop is open."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("chromium", "install it, for example with `apt-get install chromium`")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def errors():
    return []


@pytest.fixture
def page(browser, service, errors):
    """A newcomer's browser, just after the one-time link. Any error in its console fails."""
    context = browser.new_context(base_url=service.url, timezone_id="Europe/Paris")
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(_DISABLED_UNTIL_LOADED)
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: _is_fault(line) and errors.append(line.text))
    create_administrator(page, service.setup_link, "ada")
    yield page
    context.close()
    assert errors == []


def _is_fault(line):
    return line.type == "error" and not _REFUSALS.search(line.text)
