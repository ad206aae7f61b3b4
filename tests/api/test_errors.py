import json

import pytest

from scheduling.files.document import LARGEST_FILE
from scheduling.models import Operation
from tests.api.support import OPERATION
from tests.support.factories import make_job, make_operation, make_project


def test_a_refusal_places_each_problem_in_the_specs_words(api):
    body = OPERATION | {"timout": "1h", "steps": [{"name": "run", "kind": "command"}]}
    status, failure = api.refusal(f"POST /projects/{make_project().pk}/operations", body)
    assert (status, failure["code"]) == (422, "invalid")
    assert {tuple(each["path"]): each["message"] for each in failure["problems"]} == {
        ("steps", 0, "command"): "This is required.",
        ("timout",): "There is no such key here. Did you mean “timeout”?",
    }


@pytest.mark.parametrize(
    ("line", "body", "status"),
    [
        ("GET /nowhere", None, 404),
        ("GET /jobs/7", None, 404),
        (f"GET /jobs/{10**30}", None, 404),
        ("PATCH /jobs/1", None, 405),
        ("POST /openapi.json", None, 405),
        ("GET /jobs?q=%00", None, 400),
        ("POST /trigger/a%00b", None, 400),
        (f"GET /runs?cursor={10**30}", None, 422),
        (f"GET /runs?project={10**30}", None, 422),
        ("GET /runs?until=2030-03-04&cursor=7", None, 422),
        ("GET /runs?limit=0", None, 422),
        ("GET /runs?state=broken", None, 422),
        ("GET /runs?stat=failed", None, 422),
        pytest.param("GET /runs?" + "a=1&" * 10_001, None, 400, id="many fields"),
        ("POST /projects", None, 422),
        ("POST /projects", "null", 422),
        ("POST /projects", "[]", 422),
        ("POST /projects", "{", 400),
        ("POST /projects", b"\xff", 400),
        ("POST /projects", '{"name": "a", "name": "b"}', 400),
        ("POST /projects", '{"name": "a", "description": "\\u0000"}', 422),
        ("POST /projects", '{"name": "\\ud800"}', 422),
        ("POST /projects", '{"name": "a", "\\ud800": 1}', 422),
        ("POST /apply", '{"project": "a", "variables": {"\\ud800": "\\ud800"}}', 422),
        ("POST /commands/runs", '{"arguments": ["\\ud800"]}', 400),
        ("POST /commands/token", '{"arguments": ["create", "ada"]}', 404),
        pytest.param("POST /projects", "[" * 100_000, 400, id="deep"),
        pytest.param("POST /projects", '{"name": ' + "9" * 9_000 + "}", 422, id="long number"),
        pytest.param("POST /projects", json.dumps({"name": "x" * 3_000_000}), 413, id="large"),
    ],
)
def test_every_failure_has_one_shape(api, line, body, status):
    assert api.status(line, body) == status


def test_a_file_past_the_limit_is_too_large(api):
    assert api.status("POST /apply", b" " * (LARGEST_FILE + 1)) == 413


def test_a_fault_has_that_shape_too_and_gives_nothing_away(api, monkeypatch):
    monkeypatch.setattr("console.api.runs.page_of", lambda *_: {}["inner detail"])
    status, failure = api.refusal("GET /runs")
    assert status == 500
    assert "inner" not in failure["message"]


def test_an_edit_cannot_overwrite_one_that_it_has_not_seen(api):
    pk = api(f"POST /projects/{make_project().pk}/operations", OPERATION)["id"]
    line, seen = f"PUT /operations/{pk}", api.send(f"GET /operations/{pk}")["ETag"]
    assert api.status(line, OPERATION) == 428
    api(line, OPERATION | {"description": "first"}, if_match=seen)
    assert api.status(line, OPERATION | {"description": "second"}, if_match=seen) == 412
    assert Operation.objects.get().description == "first"
    api(line, OPERATION, if_match=api.send(f"GET /operations/{pk}")["ETag"])


@pytest.mark.parametrize("given", ["abc", '"1", "2"', "9" * 30])
def test_a_malformed_version_is_not_called_a_missing_one(api, given):
    line = f"PUT /projects/{make_project().pk}"
    status, failure = api.refusal(line, {"name": "other"}, if_match=given)
    assert (status, failure["message"].startswith("If-Match is malformed")) == (400, True)


def test_an_offset_that_no_place_has_is_still_an_instant(api):
    settings = {"HISTORICALSTARTDATE": {"type": "date", "default": "2029-01-01"}}
    marks = f"/operations/{make_operation(data_window=True, settings=settings).pk}/marks"
    api(f"POST {marks}", {"at": "2030-01-02T05:49+22:49"})
    assert [mark["at"] for mark in api(f"GET {marks}")] == ["2030-01-01T07:00:00Z"]


@pytest.mark.parametrize("to", ["9899-12-31T23:59-23:59", "9999-12-31T23:59-23:59"])
def test_an_offset_does_not_lead_past_the_last_year(api, to):
    move = {"at": "2030-03-04T15:00Z", "to": to}
    assert api.status(f"POST /jobs/{make_job().pk}/times", move) == 422
