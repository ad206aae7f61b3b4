import copy
import subprocess
import sys
from datetime import date, datetime, time, timedelta
from itertools import islice

import pytest

from scheduling.recurrence import TRIGGER_KINDS, preview, rules_version, zone, zone_names
from tests.recurrence.support import NOW, at, cron, daily, local_times, timing

AFTER_END = {"kind": "after_end", "delay": "5m"}
HOURLY = {"kind": "interval", "every": "1h"}


def notes(schedule, after, count=1):
    return [each.notes for each in islice(schedule.occurrences(at(after)), count)]


def test_triggers_are_merged_and_a_shared_instant_fires_once():
    schedule = timing(daily("09:00", "12:00"), cron("0 9,10 * * *"), AFTER_END)
    assert local_times(schedule, 4, shape="%d %H") == ["01 09", "01 10", "01 12", "02 09"]
    assert not schedule.foreseeable


def test_days_shifted_onto_one_day_fire_once():
    trigger = {"kind": "weekly", "weekdays": "sat,sun,mon", "shift": "after", "times": "9:00"}
    assert local_times(timing(trigger), 2) == ["2027-01-04 09:00", "2027-01-11 09:00"]


def test_exact_bounds_include_both_ends():
    schedule = timing(cron("@hourly"), starts_at="2027-01-05T09:00", expires_at="2027-01-05 11:00")
    assert local_times(schedule, 9, shape="%H") == ["09", "10", "11"]


def test_an_end_date_meant_as_never_is_accepted():
    assert timing(daily("09:00"), end_date="9999-12-31").next_after(NOW) == at("2027-01-01T09:00")


def test_an_interval_counts_from_its_anchor():
    anchor = at("2027-01-01T08:20:00.4")
    assert timing(HOURLY, anchor=anchor).next_after(anchor) == at("2027-01-01T08:20:01")
    assert timing(HOURLY, anchor=anchor).next_after(at("2030-01-01")) == at("2030-01-01T00:20:01")
    waiting = timing({**HOURLY, "begin": "after_interval"}, anchor=anchor)
    assert waiting.next_after(anchor) == at("2027-01-01T09:20:01")


def test_an_interval_begins_when_a_later_schedule_starts():
    assert timing(HOURLY, anchor=NOW, start_date="2027-02-01").next_after(NOW) == at("2027-02-01")


def test_without_an_anchor_counting_starts_from_the_question():
    after = at("2027-01-05T23:30")
    assert timing(HOURLY).next_after(after) == at("2027-01-06T00:30")
    in_tokyo = timing(daily("12:00", every=3), timezone="Asia/Tokyo")
    assert local_times(in_tokyo, 2, after) == ["2027-01-06 12:00", "2027-01-09 12:00"]


def test_the_latest_of_a_year_of_seconds_is_the_last_whole_second():
    until = at("2028-01-01T10:00:00.7")
    assert timing(cron("* * * * * *")).latest_until(NOW, until) == at("2028-01-01T10:00")


def test_the_next_allowed_instant_follows_bounds_and_closed_days():
    schedule = timing(
        AFTER_END,
        timezone="Asia/Tokyo",
        start_date="2027-01-02",
        end_date="2027-01-09",
        skip_closed_days=True,
    )
    inside = at("2027-01-05T10:00:00.25+09:00")
    assert schedule.start_instant == at("2027-01-02T00:00+09:00")
    assert schedule.next_allowed(NOW) == at("2027-01-04T00:00+09:00")
    assert schedule.next_allowed(inside) == inside
    assert schedule.next_allowed(at("2027-01-09T00:00+09:00")) is None
    assert schedule.allows(inside)
    assert not schedule.allows(at("2027-01-03T23:59:59.9+09:00"))
    assert schedule.next_after(NOW) is None


def test_wall_times_and_local_dates_follow_the_zone():
    berlin = timing(AFTER_END, timezone="Europe/Berlin")
    assert berlin.wall_to_utc(datetime(2027, 3, 28, 2, 30)) == at("2027-03-28T03:00+02:00")
    assert berlin.wall_to_utc(datetime(2027, 10, 31, 2, 30)) == at("2027-10-31T02:30+01:00")
    assert berlin.local_date(at("2027-01-01T23:30")) == date(2027, 1, 2)


@pytest.mark.parametrize(
    "method",
    ["times", "occurrences", "next_after", "allows", "next_allowed", "local_date", "check"],
)
def test_a_naive_datetime_is_refused(method):
    with pytest.raises(ValueError, match="has no time zone"):
        getattr(timing(daily("09:00"), anchor=NOW), method)(datetime(2027, 1, 1))


def test_clock_changes_are_noted():
    fixed, hourly = (timing(t, timezone="Europe/Berlin") for t in (daily("2:30"), cron("@hourly")))
    assert notes(fixed, "2027-03-28", 2) == [
        ("Moved from 02:30, which the clock change skips.",),
        (),
    ]
    assert notes(hourly, "2027-10-30T23:30", 3) == [
        ("The clock shows 02:00 twice that day; this is the first time.",),
        ("The clock shows 02:00 twice that day; this is the second time.",),
        (),
    ]


def test_a_shift_is_noted_with_its_cause():
    trigger = {"kind": "monthly", "days": 1, "shift": "after", "times": "09:00"}
    assert notes(timing(trigger, calendar={"country": "US"}), "2026-12-20", 2) == [
        ("Moved from 1 January 2027 (New Year's Day).",),
        (),
    ]


def test_input_is_read_as_people_type_it_and_written_one_way():
    typed = timing(
        {"kind": "monthly", "months": "JAN, July", "days": ["last", "1st"], "times": "5:30 pm"},
        daily("9:00", time(7, 0, 5), "09:00", weekdays=["Sunday", "Mon-wed"]),
        {"kind": "once", "at": "2027-1-5 9:00"},
        timezone="america/new york",
    )
    assert typed.dump() == {
        "timezone": "America/New_York",
        "triggers": [
            {"kind": "monthly", "months": [1, 7], "days": [1, -1], "times": ["17:30"]},
            daily("07:00:05", "09:00", weekdays=["mon", "tue", "wed", "sun"]),
            {"kind": "once", "at": "2027-01-05T09:00"},
        ],
    }


@pytest.mark.parametrize("name", TRIGGER_KINDS)
def test_a_kind_has_what_a_form_needs(name):
    kind = TRIGGER_KINDS[name]
    fields = {key: field for key, field in kind.model_fields.items() if key != "kind"}
    assert all(field.title and field.description for field in fields.values())
    for choice in kind.alternatives:
        assert {key for keys in choice.options.values() for key in keys} <= fields.keys()
    for preset in kind.presets.values():
        schedule = timing(preset)
        schedule.check(NOW)
        assert schedule.dump()["triggers"][0] == kind.parse(preset).dump()
        assert (schedule.next_after(NOW) is not None) == kind.foreseeable


def test_a_preview_shows_ten_times_in_utc_unless_told_otherwise():
    shown = preview({"description": "Mornings", "triggers": [daily("09:00")]}, NOW)
    assert [each.at for each in shown.occurrences] == [
        at("2027-01-01T09:00") + timedelta(days) for days in range(10)
    ]
    assert not shown.exhausted


def test_zones_come_from_the_package_and_can_be_copied():
    assert "Europe/London" in zone_names()
    assert copy.deepcopy(zone("europe/london")) is zone("Europe/London")
    assert rules_version().startswith("tzdata 20")


def test_importing_the_package_loads_no_slow_library():
    slow = "{'django', 'holidays', 'icalendar', 'cron_descriptor', 'croniter'}"
    code = f"import sys, scheduling.recurrence; print(sorted({slow} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
