"""The conformance cases. Their expected values are model-labelled."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from scheduling.recurrence import Timing, preview
from scheduling.shapes import Invalid

CASES = json.loads(Path(__file__).with_name("triggers.json").read_text(encoding="utf-8"))
NOW = datetime(2027, 1, 1, tzinfo=UTC)


def cases_with(key):
    return pytest.mark.parametrize(
        "case", [pytest.param(case, id=case["id"]) for case in CASES if key in case]
    )


@cases_with("expect")
def test_a_case_gives_its_times(case):
    expected = [datetime.fromisoformat(text) for text in case["expect"]]
    shown = preview({**case, "count": len(expected)}, NOW)
    assert [occurrence.at for occurrence in shown.occurrences] == expected
    assert shown.exhausted == case.get("exhausted", False)


@cases_with("expect")
def test_a_stored_case_gives_its_times_one_by_one(case):
    timing = preview(case, NOW).timing
    stored = Timing.model_validate_json(timing.to_json())
    assert stored == timing == Timing.parse(timing.dump())
    assert stored.describe()
    after = datetime.fromisoformat(case["after"])
    for text in case["expect"]:
        after = stored.next_after(after)
        assert after == datetime.fromisoformat(text)
    assert (stored.next_after(after) is None) == case.get("exhausted", False)


@cases_with("error")
def test_a_faulty_case_is_refused(case):
    with pytest.raises(Invalid):
        preview(case, NOW)
