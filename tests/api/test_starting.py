"""Idempotency keys and trigger URLs."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from urllib.parse import urlsplit

import pytest
from django.db import connection

from scheduling.actions.members import set_role, set_trust
from scheduling.actions.toggles import switch_off
from scheduling.models import AuditEntry, Role, Run, User
from tests.access.support import member
from tests.api.support import Api
from tests.support.factories import ADMIN, make_operation


@pytest.fixture
def load(db, clock):
    return make_operation(settings={"N": {"type": "integer", "default": "1"}})


def trigger_of(api, operation):
    issued = api(f"POST /operations/{operation.pk}/trigger-urls", {"name": "upload"})
    return issued["id"], f"POST {urlsplit(issued['url']).path.removeprefix('/api/v1')}"


def test_a_key_starts_one_run_for_a_day(api, load, clock):
    line = f"POST /operations/{load.pk}/runs"
    assert api.status(line, {"values": {"N": "x"}}, idempotency_key="k") == 422
    first = api(line, idempotency_key="k")["id"]
    assert api(line, idempotency_key="k")["id"] == first
    assert api.status(line, {"values": {"N": 2}}, idempotency_key="k") == 422
    assert Run.objects.count() == 1
    assert Api(api.token.user)(line, idempotency_key="k")["id"] != first
    clock.advance("25h")
    assert api(line, idempotency_key="k")["id"] != first


def test_two_requests_at_once_with_one_key_start_one_run(transactional_db, clock):
    api, load, both = Api(User.objects.create_superuser("ada")), make_operation(), Barrier(2)

    def ask(_):
        both.wait()
        try:
            return api(f"POST /operations/{load.pk}/runs", idempotency_key="k")["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(ask, range(2))) == [Run.objects.get().pk] * 2


def test_a_trigger_url_starts_its_operation_until_it_is_revoked(api, load):
    pk, line = trigger_of(api, load)
    payload = {"values": {"N": 5}, "sender": "anybody"}
    for _ in range(2):
        answer = api(line, payload, authorization="", idempotency_key="k")
    run = Run.objects.get()
    assert (answer, run.settled.values["N"].text) == ({"id": run.pk}, "5")
    assert AuditEntry.objects.get(action="started").via == "trigger"
    assert api.status(line.replace("POST", "GET")) == 405
    assert api.status("GET /jobs", authorization=f"Bearer {line.rpartition('/')[2]}") == 401
    assert api.status(f"POST /trigger/{api.secret}") == 404
    api(f"DELETE /operations/{load.pk}/trigger-urls/{pk}")
    assert api.status(line) == 404


def test_a_trigger_url_chooses_no_code_and_heeds_a_pause(api, load):
    _, line = trigger_of(api, load)
    assert api.status(line, {"values": {"BASH_ENV": "x"}}) == 422
    switch_off(load.project, by=ADMIN, reason="migration")
    status, failure = api.refusal(line)
    assert (status, "migration" in failure["message"]) == (409, True)
    assert not Run.objects.exists()


def test_a_trigger_url_ends_with_its_makers_role(load):
    user = member(Role.EDITOR, load.project).user
    set_trust(load.project, True, by=ADMIN)
    api = Api(user)
    _, line = trigger_of(api, load)
    api(line)
    set_role(load.project, user, None, by=ADMIN)
    assert api.status(line) == 404
