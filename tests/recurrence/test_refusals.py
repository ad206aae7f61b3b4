import pytest

from scheduling.recurrence import preview
from scheduling.shapes import Invalid
from tests.recurrence.support import NOW, cron, daily, rrule

START = "DTSTART:20270104T090000"
NINE = {"times": "09:00"}
NIGHTLY = {"kind": "interval", "every": "24h", "start": "2027-01-01T03:00"}


def refusal(entry):
    with pytest.raises(Invalid) as caught:
        preview(entry, NOW)
    (problem,) = caught.value.problems
    return problem


def monthly(**fields):
    return {"kind": "monthly", **NINE, **fields}


@pytest.mark.parametrize(
    ("trigger", "place", "cause"),
    [
        (daily(900), "times.0", "“900” is not a time of day"),
        (daily("9.30"), "times.0", "not a time of day"),
        (daily("24:00"), "times.0", "There is no time “24:00”"),
        (daily("13:00 pm"), "times.0", "mixes the 12-hour and 24-hour"),
        (daily(), "times", "at least one time of day, or a repeat"),
        (daily("9:00", repeat={"every": "1h"}), "repeat", "not both"),
        (daily(repeat={"every": "25h"}), "repeat.every", "at most 24h"),
        (daily(repeat={"every": "1h", "from": 9}), "repeat.from", "not a time of day"),
        (daily("9:00", weekdays=[1]), "weekdays.0", "Systems number the days differently"),
        (daily("9:00", weekdays="sat", business_days=True), "business_days", "ever a business day"),
        (daily("9:00", weekdays="mon", every=7), "every", "never reaches a chosen day"),
        (monthly(), "days", "Say which days"),
        (monthly(days=1, business_day=1), "days", "only one of"),
        (monthly(weeks=1), "weekdays", "Say which weekdays"),
        (monthly(weeks=5, weekdays="mon"), "weeks.0", "1 to 4, or -1"),
        (monthly(business_day=0), "business_day", "not a business day"),
        (monthly(business_day=24), "business_day", "that many business days"),
        (monthly(days=1, every=2, months="feb"), "months", "never reaches"),
        ({"kind": "yearly", "month": 4, "day": 31, **NINE}, "day", "There is no 31 April"),
        ({"kind": "once", "at": 1_800_000_000}, "at", "not a date and time"),
        ({"kind": "once", "at": "2027-01-05"}, "at", "not a date and time"),
        ({"kind": "once", "at": "2027-01-05T09:00Z"}, "at", "Leave the offset off"),
        ({"kind": "once", "at": "01/02/2027 09:00"}, "at", "year-month-day"),
        ({**NIGHTLY, "between": {"from": "9:00", "until": "17:00"}}, "between", "never fall in"),
        ({**NIGHTLY, "begin": "after_interval"}, "begin", "not both"),
        ({"kind": "after_end", "delay": "1m", "copies": 65}, "copies", "64"),
        (
            {"kind": "sql", "connection": "a", "query": "x", "timeout": "6m"},
            "timeout",
            "at most 5m",
        ),
        ({"kind": "sql", "connection": "a", "query": " "}, "query", "required"),
        (cron("0 0 30 2 *"), "expression", "there is no 30th in February"),
        (cron("60 * * * *"), "expression", "“60” does not fit the minute field. It takes 0 to 59"),
        (cron("0 0 1 0 *"), "expression", "month field"),
        (cron("R * * * *"), "expression", "minute field"),
        (cron("0 0 1,,2 * *"), "expression", "day-of-month field"),
        (cron("0 0 * * mon#6"), "expression", "day-of-week field"),
        (cron("0 0 * * * 2027 x"), "expression", "This has 7"),
        (cron("@reboot"), "expression", "startup trigger"),
        (rrule("RRULE:FREQ=DAILY"), "rule", "exactly one DTSTART"),
        (rrule(START, "RRULE:FREQ=DAILY;INTERVAL=0"), "rule", "INTERVAL takes 1 to"),
        (rrule(START, "RRULE:FREQ=DAILY;COUNT=10001"), "rule", "COUNT takes 1 to 10,000"),
        (rrule(START, "RRULE:FREQ=DAILY;BYDAY=1MO"), "rule", "needs FREQ=MONTHLY or YEARLY"),
        (rrule(START, "RRULE:FREQ=DAILY;BYEASTER=0"), "rule", "no part “BYEASTER”"),
        (rrule(START, "RRULE:FREQ=DAILY;UNTIL=20270101"), "rule", "UNTIL comes before"),
        (rrule(START, "RRULE:FREQ=DAILY;COUNT=1", "EXDATE:20270104"), "rule", "EXDATE removes"),
        (rrule(START, "RRULE:FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30"), "rule", "never fires"),
        (rrule(START, "RRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=10"), "rule", "never fires"),
        (rrule(START, "RRULE:FREQ=WEEKLY;BYDAY=MO;BYSETPOS=2"), "rule", "as BYSETPOS asks"),
        (rrule(START, "RRULE:FREQ=DAILY", "RDATE:20270105"), "rule", "once trigger"),
    ],
)
def test_a_faulty_trigger_is_refused_at_its_field_with_the_cause(trigger, place, cause):
    problem = refusal({"triggers": [daily("09:00"), trigger]})
    assert problem.place == f"triggers.1.{place}"
    assert cause in problem.message


@pytest.mark.parametrize(
    ("entry", "place", "cause"),
    [
        ({"timezone": "london"}, "timezone", "Did you mean “Europe/London”?"),
        ({"timezone": "../zones"}, "timezone", "There is no time zone"),
        ({"start_date": 20270101}, "start_date", "year-month-day"),
        ({"start_date": "2027-02-30"}, "start_date", "There is no date"),
        ({"start_date": "2027-02-02", "end_date": "2027-02-01"}, "end_date", "before it starts"),
        ({"start_date": "2027-02-02", "expires_at": "2027-02-01T09:00"}, "expires_at", "before"),
        ({"after": "2027-01-01T09:00"}, "after", "with an offset"),
        ({"after": 1_800_000_000}, "after", "with an offset"),
        ({"after": "0001-01-01T00:00Z"}, "after", "not in the years 1900"),
        ({"timezone": "\ud800"}, "", "not valid Unicode"),
        ({"count": 1_001}, "count", "1000"),
        ({"triggers": []}, "triggers", "at least one"),
        ({"triggers": [cron("@daily")] * 21}, "triggers", "20"),
        ({"triggers": [{"kind": "startup"}] * 2}, "triggers.1", "at most one startup trigger"),
        ({"triggers": cron("@weekly"), "skip_closed_days": True}, "triggers.0", "only on closed"),
        ({"trigger": cron("@daily")}, "trigger", "not both"),
        ({"calendar": {"country": "Narnia"}}, "calendar.country", "There is no country"),
        ({"calendar": {"subdivision": "ENG"}}, "calendar.subdivision", "Choose the country"),
        ({"calendar": {"country": "GB", "subdivision": "XX"}}, "calendar.subdivision", "ENG"),
        ({"calendar": {"workdays": []}}, "calendar.workdays", "at least one"),
    ],
)
def test_a_faulty_schedule_is_refused_at_its_field_with_the_cause(entry, place, cause):
    problem = refusal({"triggers": [daily("09:00")], **entry})
    assert problem.place == place
    assert cause in problem.message


def test_a_problem_in_a_single_trigger_is_placed_under_that_key():
    assert refusal({"trigger": daily("25:00")}).place == "trigger.times.0"


def test_a_schedule_that_has_ended_is_not_a_fault():
    once = {"kind": "once", "at": "2019-01-01T09:00"}
    shown = preview({"triggers": [daily("09:00"), once], "end_date": "2020-01-01"}, NOW)
    assert (shown.occurrences, shown.exhausted) == ((), True)
