from datetime import date

import pytest

from scheduling.recurrence import Calendar
from scheduling.specs.conditions import facts_of, holds

NAMES = {"N": 10, "TEXT": "10", "DAY": date(2030, 3, 29), "EMPTY": None}


@pytest.mark.parametrize(
    ("day", "true"),
    [
        ("2030-03-29", "business_day last_business_day_of_week/month/quarter"),
        ("2030-03-31", "last_day_of_week/month/quarter"),
        ("2030-01-01", "first_day_of_month/quarter/year"),
        ("2030-01-02", "business_day first_business_day_of_month/quarter/year"),
        ("2030-01-09", "business_day"),
    ],
)
def test_the_edges_of_periods_follow_the_calendar(day, true):
    expected = set()
    for fact in true.split():
        edge, of, periods = fact.rpartition("_of_")
        expected |= {f"is_{edge}{of}{period}" for period in periods.split("/")}
    facts = facts_of(date.fromisoformat(day), Calendar.parse({"holidays": ["2030-01-01"]}))
    assert {name for name, value in facts.items() if value is True} == expected


@pytest.mark.parametrize(
    "expression",
    ["N % 3 == 1", "int(TEXT) in [9, 10]", "DAY > date('2030-01-01')", "EMPTY == null\nand true"],
)
def test_a_condition_holds_and_its_opposite_does_not(expression):
    assert holds(expression, NAMES)
    assert not holds(f"not ({expression})", NAMES)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("TEXT == 10", "compares text with another type"),
        ("DAY == '2030-03-29'", "compares text with another type"),
        ("TEXT", "it gives text"),
        ("len", "without calling it"),
        ("M > 1", "there is no value “M”"),
        ("N / 0", "division by zero"),
        ("'%999999999d' % 1 == ''", "% needs numbers"),
        ("TEXT * 999999999 == ''", "that long"),
        pytest.param("-" * 900 + "1", "recursion", id="deep"),
    ],
)
def test_a_condition_that_cannot_be_judged_says_why(expression, cause):
    with pytest.raises(ValueError, match=cause):
        holds(expression, NAMES)
