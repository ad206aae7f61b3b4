import re
import threading

import pytest
from axes.models import AccessAttempt
from django.test import Client

from scheduling.models import AuditEntry, Identity, User
from tests.agents.test_email import inbox  # noqa: F401
from tests.sign_in.conftest import PASSWORD, is_signed_in, sign_in

pytestmark = pytest.mark.usefixtures("ada")
NEW = {"new_password1": "another phrase", "new_password2": "another phrase"}


@pytest.fixture
def mail(inbox, settings):  # noqa: F811
    settings.ROTA_EMAIL_URL, settings.ROTA_URL = inbox.grants["mail_url"], "https://rota.example"
    return inbox


def ask_for_link(address, **request):
    response = Client().post("/password/", {"email": address}, **request)
    for thread in threading.enumerate():
        if thread.name == "reset mail":
            thread.join()
    return response


def link_in(mail):
    return re.search(r"https://rota\.example(/\S+)", mail[-1][1].get_content())[1]


def test_a_change_needs_the_old_password_and_ends_the_other_sessions(client):
    sign_in(client)
    sign_in(elsewhere := Client())
    url, weak = "/account/password/", dict.fromkeys(NEW, "password")
    assert "not your password" in client.post(url, NEW | {"password": "a guess"}).text
    assert "too common" in client.post(url, weak | {"password": PASSWORD}).text
    assert is_signed_in(elsewhere)
    client.post(url, NEW | {"password": PASSWORD})
    assert (is_signed_in(client), is_signed_in(elsewhere)) == (True, False)
    assert sign_in(password="another phrase").status_code == 302
    assert AuditEntry.objects.get().action == "password changed"


def test_a_session_gives_no_free_guesses_at_the_password(client):
    sign_in(client)
    for password in ["a guess"] * 5 + [PASSWORD]:
        response = client.post("/account/password/", NEW | {"password": password})
    assert response.status_code == 429
    assert User.objects.get().check_password(PASSWORD)
    assert "phrase" not in AccessAttempt.objects.get().post_data


def test_a_link_to_the_public_address_sets_the_password_once(client, mail):
    for _ in range(5):
        sign_in(password="a guess")
    ask_for_link("ADA@example.com", headers={"Host": "localhost:1"})
    assert mail[0][0] == ["ada@example.com"]
    assert "password is set" in client.post(client.get(link_in(mail)).url, NEW).text
    assert not is_signed_in(client)
    assert client.get(link_in(mail)).status_code == 403
    assert sign_in(password="another phrase").status_code == 302


def test_an_old_link_is_refused(client, mail, settings):
    ask_for_link("ada@example.com")
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert "no longer works" in client.get(link_in(mail)).text


def test_the_answer_is_the_same_for_every_address(mail):
    User.objects.create_user("left", "left@example.com", PASSWORD, is_active=False)
    Identity.objects.create(user=User.objects.create_user("sso", "sso@example.com"), subject="1")
    User.objects.create_user("nobody", "nobody@example.com", PASSWORD)  # the server refuses it
    names = ["ada", "unknown", "left", "sso", "nobody"]
    assert len({ask_for_link(f"{name}@example.com").text for name in names}) == 1
    assert [recipients for recipients, _ in mail] == [["ada@example.com"]]


def test_a_mailbox_cannot_be_flooded_nor_its_owner_locked_out(mail):
    statuses = [ask_for_link("ada@example.com").status_code for _ in range(6)]
    assert (statuses, len(mail)) == ([200] * 4 + [429] * 2, 4)
    assert sign_in().status_code == 302


def test_without_a_mail_server_the_page_says_what_to_do(client):
    assert "rota changepassword" in client.get("/password/").text
