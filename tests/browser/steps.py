"""What a person does on more than one page."""

from contextlib import contextmanager

from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    link = page.get_by_role("link", name=name, exact=True).first
    link.click()
    link.page.wait_for_load_state()


def confirm(page, verb):
    press(page.get_by_role("dialog"), verb)


def create_administrator(page, link, username):
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill("a long phrase")
    page.get_by_label("Password again").fill("a long phrase")
    page.get_by_role("button", name="Create administrator").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def waiting_for(file):
    """A shell command that lasts until the test creates `file`."""
    return f"until [ -e {file} ]; do sleep 0.05; done"


@contextmanager
def without_reloading(page):
    page.evaluate("window.sameDocument = true")
    yield
    assert page.evaluate("window.sameDocument")
