from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.recurrence.support import NOW, at, local_times, rrule, timing


def part(name, values):
    chosen = st.lists(st.sampled_from(values), min_size=1, max_size=3, unique=True)
    return chosen.map(lambda items: f";{name}={','.join(map(str, items))}")


def maybe(*parts):
    return st.one_of(st.just(""), *parts)


def rules(frequency, intervals, *parts):
    interval = st.sampled_from(intervals).map(";INTERVAL={}".format)
    return st.tuples(st.just(f"FREQ={frequency}"), interval, *parts).map("".join)


DAYS = part("BYDAY", ["MO", "TU", "FR", "SU"])
PLACED = part("BYDAY", ["1MO", "2TU", "-1FR", "-2SU"])
DATES = part("BYMONTHDAY", [1, 13, 28, -1, -3])
MONTHS = part("BYMONTH", [1, 2, 7, 12])
HOURS = part("BYHOUR", [0, 9, 23])
MINUTES = part("BYMINUTE", [0, 20, 59])
PLACES = part("BYSETPOS", [1, -1])
WEEK_START = maybe(st.sampled_from([";WKST=SU", ";WKST=WE"]))

# Only rules that do fire, since dateutil spins on the others.
RULES = st.one_of(
    rules("YEARLY", [1, 2, 3], maybe(MONTHS), maybe(DAYS, PLACED, DATES), maybe(HOURS)),
    rules("YEARLY", [1, 3], part("BYYEARDAY", [1, 60, 365, -1]), maybe(PLACES)),
    rules("YEARLY", [1, 2], part("BYWEEKNO", [1, 20, 52, 53, -1]), DAYS, WEEK_START),
    rules("MONTHLY", [1, 5], maybe(MONTHS), DAYS | PLACED | DATES, maybe(HOURS), maybe(PLACES)),
    rules("MONTHLY", [1, 2, 18], maybe(DAYS), maybe(DATES)),
    rules("WEEKLY", [1, 2, 5], maybe(DAYS), maybe(MONTHS), maybe(MINUTES), WEEK_START),
    rules("DAILY", [1, 3, 10], maybe(DAYS, MONTHS, DATES), HOURS, maybe(MINUTES), maybe(PLACES)),
    rules("HOURLY", [1, 5, 25], maybe(DAYS), maybe(HOURS), MINUTES, maybe(PLACES)),
    rules("MINUTELY", [1, 7, 1441], maybe(DAYS, MINUTES), maybe(part("BYSECOND", [0, 30]))),
    rules("SECONDLY", [1, 7, 3607], maybe(MINUTES), maybe(part("BYSECOND", [0, 30]))),
)


@settings(max_examples=300)
@given(
    RULES,
    maybe(st.integers(1, 30).map(";COUNT={}".format)),
    st.datetimes(datetime(1995, 1, 1), datetime(2105, 1, 1)),
)
def test_a_rule_in_utc_agrees_with_dateutil_from_any_point(rule, count, start):
    lines = f"DTSTART:{start:%Y%m%dT%H%M%S}Z", f"RRULE:{rule}{count}"
    expected = list(islice(rrulestr("\n".join(lines)), 20))
    schedule = timing(rrule(*lines))
    before = start.replace(tzinfo=UTC) - timedelta(days=400)
    assert list(islice(schedule.times(before), 20)) == expected
    assert [schedule.next_after(time) for time in expected[:-1]] == expected[1:]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        pytest.param(
            ["DTSTART;TZID=America/New_York:20270313T090000", "RRULE:FREQ=DAILY;COUNT=2"],
            ["2027-03-13 15:00", "2027-03-14 14:00"],
            id="its own zone wins over the schedule's",
        ),
        pytest.param(
            ["DTSTART:20270104T230000", "RRULE:FREQ=DAILY;UNTIL=20270105"],
            ["2027-01-04 23:00", "2027-01-05 23:00"],
            id="UNTIL as a date takes in that whole day",
        ),
        pytest.param(
            ["dtstart;value=date:20270104", "freq=daily;count=2"],
            ["2027-01-04 00:00", "2027-01-05 00:00"],
            id="a date starts at midnight, in any letter case",
        ),
        pytest.param(
            ["DTSTART:20270104T090000 RRULE:FREQ=DAILY;", " COUNT=2"],
            ["2027-01-04 09:00", "2027-01-05 09:00"],
            id="lines may be joined or folded",
        ),
        pytest.param(
            [
                "EXDATE;VALUE=DATE:20270105",
                "EXDATE:20270104T080000Z",
                "DTSTART:20270104T090000",
                "RRULE:FREQ=HOURLY;INTERVAL=12;COUNT=5",
            ],
            ["2027-01-04 21:00", "2027-01-06 09:00"],
            id="EXDATE removes days and instants after COUNT has counted",
        ),
        pytest.param(
            ["DTSTART:20270101T090000", "RRULE:FREQ=MONTHLY;BYDAY=MO,1TU;COUNT=3"],
            ["2027-01-04 09:00", "2027-01-05 09:00", "2027-01-11 09:00"],
            id="plain and numbered weekdays mix",
        ),
        pytest.param(
            ["DTSTART:20271031T010000", "RRULE:FREQ=HOURLY;COUNT=3"],
            ["2027-10-31 01:00", "2027-10-31 02:00", "2027-10-31 02:00"],
            id="COUNT counts both copies of a repeated hour",
        ),
        pytest.param(
            [
                "DTSTART:20720301T090000",
                "RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO;COUNT=1",
            ],
            ["2112-02-29 09:00"],
            id="a time forty years on is found",
        ),
    ],
)
def test_a_finite_rule_gives_exactly_its_times(lines, expected):
    schedule = timing(rrule(*lines), timezone="Europe/Berlin")
    schedule.check(NOW)
    assert local_times(schedule, 10) == expected


def test_closed_days_are_the_schedules_even_for_a_rule_in_another_zone():
    rule = rrule("DTSTART;TZID=Asia/Tokyo:20270101T000000", "RRULE:FREQ=HOURLY;INTERVAL=6")
    assert local_times(timing(rule, skip_closed_days=True), 3, at("2027-01-01T12:00")) == [
        "2027-01-01 15:00",
        "2027-01-01 21:00",
        "2027-01-04 03:00",
    ]


def test_a_counted_rule_that_ended_long_ago_has_no_more_times():
    schedule = timing(rrule("DTSTART:19700101T000000Z", "RRULE:FREQ=DAILY;COUNT=10000"))
    schedule.check(NOW)
    assert schedule.next_after(NOW) is None
    assert schedule.latest_until(at("1960-01-01"), NOW) == at("1970-01-01") + timedelta(9_999)
