"""No test here may use the database, so each also shows that `preview` needs none."""

import json

import pytest

from tests.recurrence.test_cases import cases_with

DAILY = """
timezone: Europe/London
after: 2030-03-01T12:00:00Z
count: 2
calendar: {holidays: [2030-03-04]}
triggers: [{kind: daily, business_days: true, times: [17:00]}]
"""


@pytest.fixture
def preview(rota, tmp_path):
    def call(text, *options, name="schedules.yaml"):
        (tmp_path / name).write_text(text)
        return rota("preview", tmp_path / name, *options)

    return call


@cases_with("expect")
@pytest.mark.parametrize("name", ["case.json", "case.yaml"])
def test_a_case_gives_its_times(preview, case, name):
    count = len(case["expect"]) + case.get("exhausted", 0)
    result = preview(json.dumps([case | {"count": count}]), "--json", name=name)
    assert (result.code, json.loads(result.out)) == (0, [{"times": case["expect"]}])


@cases_with("error")
def test_a_faulty_case_gives_an_error(preview, case):
    result = preview(json.dumps(case), "--json", name="case.json")
    assert result.code == 2
    assert [list(entry) for entry in json.loads(result.out)] == [["error"]]


def test_times_are_shown_in_the_schedules_zone(preview):
    assert preview(DAILY).out.splitlines()[1:] == [
        "  Fri 2030-03-01 17:00:00 GMT",
        "  Tue 2030-03-05 17:00:00 GMT",
    ]


def test_a_faulty_entry_keeps_its_place_among_the_others(preview):
    text = (
        "- triggers: {kind: cron, expression: nope}\n- triggers: {kind: cron, expression: '@daily'}"
    )
    result = preview(text, "--json")
    assert [list(entry) for entry in json.loads(result.out)] == [["error"], ["times"]]
    assert "schedules.yaml:1: 0.triggers" in result.err


def test_times_that_cannot_be_known_ahead_say_so(preview):
    assert "cannot be known ahead" in preview("triggers: [{kind: startup}]").out
