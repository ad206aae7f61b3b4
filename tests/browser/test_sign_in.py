from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.sign_in.conftest import PASSWORD, app_code
from tests.sign_in.provider import CLIENT, SECRET, running_provider


@pytest.fixture
def service(idle_service):
    with running_provider() as provider:
        chosen = {"ISSUER": provider.issuer, "CLIENT_ID": CLIENT, "CLIENT_SECRET": SECRET}
        idle_service.environment |= {f"ROTA_OIDC_{name}": text for name, text in chosen.items()}
        yield idle_service.start()


@pytest.mark.one_database
def test_each_way_in_works_under_the_content_security_policy(page):
    def follow(name):
        with page.expect_navigation() as arrival:
            page.get_by_role("link", name=name).click()
        assert "default-src 'none'" in arrival.value.headers["content-security-policy"]

    def send(button, **typed):
        for name, text in typed.items():
            page.locator(f"[name={name}]").fill(text)
        page.get_by_role("button", name=button).click()

    follow("Your account")
    follow("Turn on")
    code = app_code(page.locator("#key").inner_text(), datetime.now(UTC))
    send("Turn on second factor", password=PASSWORD, code=code)
    recovery_code = page.locator("#codes").inner_text().split()[0]
    follow("I have kept them")
    follow("Change password")
    new = "another phrase"
    send("Change password", password=PASSWORD, new_password1=new, new_password2=new)
    expect(page.get_by_text("Changed your password")).to_be_visible()

    send("Sign out")
    follow("Forgot your password?")
    follow("Go to sign-in")
    send("Sign in", username="ada", password=new)
    send("Sign in", code=recovery_code)
    expect(page.get_by_text("Signed in as ada")).to_be_visible()

    send("Sign out")
    follow("Continue with single sign-on")
    expect(page.get_by_text("Signed in as sam")).to_be_visible()
