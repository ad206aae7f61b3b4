from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.db import connection
from django.test import Client

from scheduling.actions import Actor, Denied
from scheduling.actions.second_factor import remove_second_factor
from scheduling.models import RecoveryCode, SecondFactor, User
from tests.pages.html import Page
from tests.sign_in.conftest import PASSWORD, app_code, is_signed_in, sign_in

URL = "/account/second-factor/"


@pytest.fixture
def key(client, ada):
    sign_in(client)
    return Page(client.get(URL)).text_of("key")


@pytest.fixture
def codes(client, key, clock):
    response = client.post(URL, {"password": PASSWORD, "code": app_code(key, clock.now)})
    clock.advance("30s")
    return Page(response).text_of("codes").split()


def gets_in_with(code):
    client = Client()
    client.post(sign_in(client).url, {"code": code})
    return is_signed_in(client)


def test_turning_it_on_needs_the_password_and_a_code(client, key, clock):
    right = {"password": PASSWORD, "code": app_code(key, clock.now)}
    for wrong in ({"password": "a guess"}, {"code": "é23456"}):
        assert client.post(URL, right | wrong).status_code == 422
    assert not SecondFactor.objects.exists()


def test_the_password_alone_opens_nothing(key, codes, clock):
    client = Client()
    asking = sign_in(client, url="/sign-in/?next=/runs/").url
    assert not is_signed_in(client)
    assert client.post(asking, {"code": app_code(key, clock.now)}).url == "/runs/"
    assert is_signed_in(client)


def test_the_code_alone_opens_nothing(codes):
    assert Client().post("/sign-in/code/", {"code": codes[0]}).url == "/sign-in/"


def test_it_never_leads_on_to_another_site(codes):
    sign_in(client := Client())
    assert client.post("/sign-in/code/?next=//example.com", {"code": codes[0]}).url == "/"


def test_a_code_works_once_and_only_for_a_while(key, codes, clock):
    code = app_code(key, clock.now)
    assert [gets_in_with(code), gets_in_with(code)] == [True, False]
    clock.advance("30s")
    late = app_code(key, clock.now)
    clock.advance("60s")
    assert not gets_in_with(late)


def test_recovery_codes_work_once_and_can_be_replaced(client, key, codes):
    assert [gets_in_with(codes[0].upper()), gets_in_with(codes[0])] == [True, False]
    assert "9 recovery codes left" in client.get("/account/").text
    stored = f"{[*SecondFactor.objects.values(), *RecoveryCode.objects.values()]}"
    assert key.replace(" ", "") not in stored and codes[1].replace("-", "") not in stored
    new = Page(client.post(f"{URL}codes/", {"password": PASSWORD})).text_of("codes").split()
    assert [gets_in_with(codes[1]), gets_in_with(new[0])] == [False, True]


def test_giving_the_password_again_buys_no_more_guesses(codes):
    asking = sign_in(client := Client()).url
    assert not any(gets_in_with("wrong") for _ in range(5))
    assert client.post(asking, {"code": codes[0]}).status_code == 429
    assert not is_signed_in(client)


@pytest.mark.parametrize("change", [{"password": "another"}, {"is_active": False}, {}])
def test_a_half_finished_sign_in_lapses(codes, clock, change):
    asking = sign_in(client := Client()).url
    User.objects.update(**change) if change else clock.advance("11m")
    assert client.post(asking, {"code": codes[0]}).url == "/sign-in/"


def test_turning_it_off_needs_the_password(client, codes, ada):
    client.post(f"{URL}off/", {"password": "a guess"})
    with pytest.raises(Denied):
        remove_second_factor(ada, by=Actor(User.objects.create_user("eve"), via="console"))
    assert SecondFactor.objects.exists()
    client.post(f"{URL}off/", {"password": PASSWORD})
    assert sign_in().url == "/"


def test_the_command_line_turns_off_one_that_is_lost(codes, monkeypatch):
    monkeypatch.setattr("scheduling.management.base.open_installation", lambda create: None)
    call_command("unlock", "ada", "--second-factor")
    assert sign_in().url == "/"


@pytest.mark.django_db(transaction=True)
def test_guesses_that_arrive_together_get_no_more_tries(codes):
    def guess(client):
        with closing(connection):
            client.post("/sign-in/code/", {"code": "wrong"})

    for client in (clients := [Client() for _ in range(12)]):
        sign_in(client)
    with ThreadPoolExecutor(len(clients)) as threads:
        list(threads.map(guess, clients))
    assert AccessAttempt.objects.get().failures_since_start == 5
