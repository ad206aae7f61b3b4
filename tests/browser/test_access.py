import pytest
from playwright.sync_api import expect

from tests.browser.steps import confirm, follow, press, without_reloading

PASSWORD = "another long phrase"
FILE = """
project: {name}
operations:
  {name} load: {{steps: [{{name: run, kind: command, command: echo {word}}}]}}
"""


@pytest.mark.one_database
def test_a_member_is_added_and_sees_what_their_role_allows(page, browser, service):
    for name, word in (("bank", "hello"), ("payroll", "hello"), ("bank", "goodbye")):
        service.apply(FILE.format(name=name, word=word))
    follow(page, "People")
    follow(page, "New user")
    page.get_by_label("Username").fill("bo")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create user")
    page.goto("/projects/1/members/")
    page.get_by_label("User or group to add").select_option(label="bo")
    press(page, "Add")
    expect(page.get_by_label("Role of bo")).to_have_value("1")

    with browser.new_context(base_url=service.url) as context:
        theirs = context.new_page()
        theirs.goto("/operations/")
        theirs.get_by_label("Username").fill("bo")
        theirs.get_by_label("Password").fill(PASSWORD)
        press(theirs, "Sign in")
        expect(theirs.get_by_role("link", name="bank load")).to_be_visible()
        run = theirs.get_by_role("button", name="Run bank load now")
        expect(run).to_have_count(0)
        with without_reloading(theirs):
            page.get_by_label("Role of bo").select_option(label="Operator")
            expect(run).to_be_visible()
        assert "payroll" not in theirs.content()

    press(page, "Trust…")
    confirm(page, "Trust project")
    expect(page.get_by_text("Trusted with the built-in agent")).to_be_visible()
    follow(page, "Change history")
    expect(page.get_by_role("row", name="echo goodbye")).to_contain_text("Command line")
