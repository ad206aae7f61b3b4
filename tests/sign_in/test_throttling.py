from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.db.models import F

from tests.sign_in.conftest import sign_in

pytestmark = pytest.mark.usefixtures("ada")


def guess(times, name="ada", **request):
    return [sign_in(name=name, password="a guess", **request).status_code for _ in range(times)]


@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_known_and_unknown_names_are_locked_out_alike(name):
    assert guess(3, name) + guess(3, name.upper()) == [200] * 4 + [429] * 2
    assert "Wait 15 minutes" in sign_in(name=name).text
    assert "a guess" not in str(AccessAttempt.objects.values())


def test_a_lock_holds_at_one_address_and_ends_by_itself():
    guess(5, REMOTE_ADDR="192.0.2.1")
    assert sign_in().status_code == 302
    assert sign_in(REMOTE_ADDR="192.0.2.1").status_code == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in(REMOTE_ADDR="192.0.2.1").status_code == 302


def test_guesses_from_many_addresses_lock_the_name_until_it_is_unlocked(monkeypatch):
    for number in range(20):
        guess(1, REMOTE_ADDR=f"192.0.2.{number}")
    assert sign_in().status_code == 429
    monkeypatch.setattr("scheduling.management.base.open_installation", lambda create: None)
    call_command("unlock", "ada")
    assert sign_in().status_code == 302


def test_guesses_at_many_names_lock_the_address(monkeypatch):
    monkeypatch.setattr("console.sign_in.throttling.PER_ADDRESS", 8)
    for number in range(8):
        guess(1, f"user{number}")
    assert sign_in().status_code == 429
    assert sign_in(REMOTE_ADDR="192.0.2.1").status_code == 302


def test_signing_in_forgets_earlier_slips():
    guess(4)
    assert sign_in().status_code == 302
    assert guess(4) == [200] * 4


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 5_000])
def test_a_name_that_nobody_could_have_gets_the_form_again(name):
    assert guess(1, name) == [200]
