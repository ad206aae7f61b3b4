from dataclasses import replace

import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from joserfc.jwk import RSAKey

from console.sign_in.provider import Provider, chosen_provider
from scheduling.models import Identity, User
from tests.sign_in.conftest import is_signed_in, sign_in
from tests.sign_in.provider import CLIENT, SECRET, running_provider
from tests.support.ports import free_port


@pytest.fixture
def provider(db, settings):
    with running_provider() as server:
        settings.ROTA_OIDC = Provider(server.issuer, CLIENT, SECRET)
        settings.ROTA_URL = "https://rota.example"
        yield server


def way_back(client, query=""):
    there = client.get(f"/sign-in/sso/{query}").url
    back = httpx.get(there, trust_env=False).headers["Location"]
    assert back.startswith("https://rota.example/sign-in/sso/return/?")
    return back.removeprefix("https://rota.example")


def visit(client=None, query=""):
    client = client or Client()
    return client.get(way_back(client, query))


def test_a_newcomer_gets_an_account_with_no_rights_and_no_password(provider, client):
    provider.claims |= {"is_superuser": True, "groups": ["admins"]}
    assert visit(client, "?next=/runs/").url == "/runs/"
    assert is_signed_in(client)
    sam = User.objects.get()
    assert (sam.username, sam.email, sam.is_superuser) == ("sam", "sam@example.com", False)
    assert not sam.groups.exists()
    sam.set_password("a local phrase")
    sam.save()
    assert sign_in(name="sam", password="a local phrase").status_code == 200


def test_the_account_follows_the_subject_and_not_the_name(provider):
    visit()
    provider.claims["preferred_username"] = "samuel"
    assert visit(query="?next=https://example.com").url == "/"
    provider.claims |= {"sub": "2", "preferred_username": "sam"}
    assert visit().status_code == 403
    assert User.objects.count() == 1


def test_a_local_account_is_never_taken_over(provider, ada, client):
    provider.claims |= {"preferred_username": "ADA", "email": ada.email}
    assert "Another account is called" in visit(client).text
    assert not is_signed_in(client)
    provider.claims["preferred_username"] = "sam"
    visit(client)
    assert Identity.objects.get().user != ada


def test_a_deactivated_account_stays_out(provider):
    visit()
    User.objects.update(is_active=False)
    assert "deactivated" in visit().text


def test_the_profile_may_come_apart_from_the_token(provider):
    provider.claims, provider.profile = {"sub": "1"}, {"preferred_username": "sam"}
    visit()
    assert User.objects.get().username == "sam"


@pytest.mark.parametrize(
    "fault",
    [
        {"iss": "https://other.example"},
        {"aud": "other"},
        {"nonce": "other"},
        {"exp": 1},
        {"sub": ""},
    ],
    ids=str,
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(provider, fault):
    provider.claims |= fault
    assert visit().status_code == 403
    assert not User.objects.exists()


def test_a_token_under_another_key_is_refused(provider):
    provider.key = RSAKey.generate_key(2048)
    assert visit().status_code == 403


def test_the_way_back_works_only_in_the_browser_that_left(provider, client):
    back = way_back(client)
    assert Client().get(back).status_code == 403
    assert [client.get(back).status_code, client.get(back).status_code] == [302, 403]


def test_it_can_be_kept_to_verified_addresses_at_some_domains(provider, settings):
    settings.ROTA_OIDC = replace(settings.ROTA_OIDC, domains=frozenset(["example.com"]))
    assert visit().status_code == 302
    provider.claims["email_verified"] = False
    assert visit().status_code == 403
    provider.claims |= {"email_verified": True, "email": "sam@notexample.com"}
    assert "address at example.com" in visit().text


def test_a_provider_that_is_down_gets_a_plain_page(db, client, settings):
    assert client.get("/sign-in/sso/").status_code == 404
    settings.ROTA_OIDC = Provider(f"http://127.0.0.1:{free_port()}", CLIENT, SECRET, "Example")
    assert "Signing in with Example did not work" in client.get("/sign-in/sso/").text


def test_half_a_configuration_or_a_plain_address_is_refused(monkeypatch):
    monkeypatch.setenv("ROTA_OIDC_ISSUER", "http://id.example")
    monkeypatch.setenv("ROTA_OIDC_CLIENT_ID", CLIENT)
    with pytest.raises(ImproperlyConfigured, match="needs ROTA_OIDC_CLIENT_SECRET"):
        chosen_provider()
    monkeypatch.setenv("ROTA_OIDC_CLIENT_SECRET", SECRET)
    with pytest.raises(ImproperlyConfigured, match="https://"):
        chosen_provider()
