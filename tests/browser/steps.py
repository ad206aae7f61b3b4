"""What a person does on more than one page."""

from contextlib import contextmanager


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def confirm(page, verb):
    press(page.get_by_role("dialog"), verb)


def waiting_for(file):
    """A shell command that lasts until the test creates `file`."""
    return f"until [ -e {file} ]; do sleep 0.05; done"


@contextmanager
def without_reloading(page):
    page.evaluate("window.sameDocument = true")
    yield
    assert page.evaluate("window.sameDocument")
