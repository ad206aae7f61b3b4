"""The API against the pages, and every endpoint against every role."""

import re
from collections import defaultdict

import pytest
from django.db import transaction
from jsonschema import Draft202012Validator

from console.access.rules import RULES
from console.api.gate import MIRRORED
from console.api.root import api as ninja_api
from console.api.root import description
from scheduling.models import AuditEntry, Role, User
from tests.access.support import member
from tests.access.test_routes import HIDDEN, guarded_routes, world  # noqa: F401
from tests.api.support import Api

EXEMPT = {
    "Part of a page's frame, or a view of what other endpoints give": """
        banner search system api-reference tasks-count jobs-unscheduled
        operation-changes schedule-changes calendar-changes job-changes
        queue-changes environment-changes agent-group-changes user-changes user-group-changes
    """,
    "A bulk form of one endpoint": "jobs-delete jobs-enable jobs-disable jobs-run",
    "Only for how pages look": "account-zone",
    "A token must not take over its account, or make what outlives it": """
        sign-out account-password account-factor account-factor-codes account-factor-remove
        tokens token-new project-feed
    """,
}


def endpoints():
    for path, methods in description()["paths"].items():
        for method, facts in methods.items():
            yield method.upper(), path.removeprefix("/api/v1"), facts


def filled(path, things):
    """The address for these things, and whether it leads into their project."""
    kind = path.split("/")[1].replace("toggles", "jobs")
    known = {
        "project_id": things["projects"].pk,
        "environment_id": things["environments"].pk,
        "scope": "job",
        "pk": things[kind].pk if kind in things else 1,
    }
    is_inside = "{" in path and kind in things.keys() - {"environments"}
    return re.sub(r"{(\w+)}", lambda key: str(known.get(key[1], 1)), path), is_inside


def attempt(api, method, path):
    with transaction.atomic():
        before = AuditEntry.objects.count()
        response = api.send(f"{method} {path}", if_match="*")
        response.changed = AuditEntry.objects.count() > before
        transaction.set_rollback(True)
    return response


@pytest.mark.one_database
def test_every_page_has_a_counterpart_or_a_reason_for_having_none():
    exempt = set(" ".join(EXEMPT.values()).split())
    assert guarded_routes().keys() - MIRRORED == exempt
    assert RULES.keys() >= MIRRORED


@pytest.mark.one_database
def test_the_openapi_document_hangs_together():
    document = description()
    ids = [facts["operationId"] for _, _, facts in endpoints()]
    assert len(set(ids)) == len(ids)
    shapes = document["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/([^'\"]+)", str(document))) <= shapes.keys()
    for shape in shapes.values():
        Draft202012Validator.check_schema(shape)


@pytest.mark.one_database
def test_no_two_shapes_share_a_name(monkeypatch):
    keys = defaultdict(set)

    def note(_, definitions):
        for name, shape in definitions.items():
            keys[name].add(tuple(shape.get("properties") or shape.get("enum", ())))

    monkeypatch.setattr("ninja.openapi.schema.OpenAPISchema.add_schema_definitions", note)
    ninja_api.get_openapi_schema(path_prefix="")
    assert "JobSpec" in keys
    assert [name for name in keys if len(keys[name]) > 1] == []


def test_only_secret_addresses_and_schemas_answer_without_a_token(visitor, client):
    asked = [(method, re.sub(r"{\w+}", "1", path)) for method, path, _ in endpoints()]
    answers = {path: client.generic(method, f"/api/v1{path}").status_code for method, path in asked}
    assert {path: status for path, status in answers.items() if status != 401} == {
        "/file-schema.json": 200,
        "/trigger/1": 404,
        "/feeds/1.ics": 404,
    }


@pytest.mark.parametrize("narrowed", [False, True], ids=["member", "administrator's token"])
def test_a_project_that_one_may_not_see_is_absent(world, narrowed):  # noqa: F811
    own, hidden = world
    if narrowed:
        api = Api(User.objects.create_superuser("ada"), projects=["own"])
    else:
        api = Api(member(Role.OWNER, own["projects"]).user)
    for method, path, _ in endpoints():
        url, is_inside = filled(path, hidden)
        response = attempt(api, method, url)
        assert HIDDEN not in response.text, (method, path)
        if is_inside:
            assert response.status_code in (403, 404), (method, path)
            missing = attempt(api, method, re.sub("/[0-9]+", "/987654", url, count=1))
            assert response.status_code == missing.status_code, (method, path)


def test_a_viewers_token_reads_and_changes_nothing(world):  # noqa: F811
    api, read = Api(User.objects.create_superuser("ada"), role="viewer"), 0
    for method, path, _ in endpoints():
        response = attempt(api, method, filled(path, world[0])[0])
        assert response.status_code < 500, (method, path)
        assert not response.changed or path == "/token", (method, path)
        if method != "GET" and not path.startswith(("/token", "/tasks", "/commands", "/trigger")):
            assert response.status_code == 403, (method, path)
        read += method == "GET" and response.status_code == 200
    assert read > 30


def test_an_administrator_reads_everything_and_breaks_nothing(world):  # noqa: F811
    api = Api(User.objects.create_superuser("ada"))
    for method, path, _ in endpoints():
        response = attempt(api, method, filled(path, world[0])[0])
        is_there = "{" not in path or filled(path, world[0])[1]
        allowed = (200,) if method == "GET" and is_there else (200, 201, 204, 400, 404, 422)
        assert response.status_code in allowed, (method, path, response.text)
