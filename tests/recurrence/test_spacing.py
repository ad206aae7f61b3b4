from datetime import timedelta
from itertools import pairwise, takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduling.recurrence import Spacing, first_breach, first_coincidence
from tests.recurrence.support import NOW, at, cron, daily, timing

USUAL = Spacing.parse(Spacing.presets["4 hours apart, at most 6 a day"])


def breach(rule=USUAL, **timings):
    return first_breach(Spacing.parse(rule), timings, NOW)


def test_a_rule_says_what_it_asks():
    assert USUAL.describe() == "4 hours apart, at most 6 a day"
    assert Spacing().describe() == "No limit"


def test_a_breach_names_both_jobs_and_their_first_colliding_times():
    found = breach(Nightly=timing(daily("01:00")), Sundays=timing(cron("0 3 * * sun")))
    assert found[:4] == ("Nightly", "Sundays", at("2027-01-03T01:00"), at("2027-01-03T03:00"))
    assert found.sentence == (
        "Runs must be at least 4 hours apart, but “Nightly” is due on Sunday 3 January 2027"
        " at 01:00 (UTC) and “Sundays” on Sunday 3 January 2027 at 03:00 (UTC)."
    )


def test_exactly_the_spacing_is_enough():
    assert breach(a=timing(cron("0 */4 * * *"), daily("04:00"))) is None


def test_a_job_collides_with_itself_on_a_short_day():
    found = breach(a=timing(cron("0 */4 * * *"), timezone="Europe/Berlin"))
    assert (found.first_at, found.second_at) == (at("2027-03-27T23:00"), at("2027-03-28T02:00"))


def test_two_jobs_on_one_instant_collide():
    found = breach(a=timing(daily("09:00")), b=timing(daily("18:00"), timezone="Asia/Tokyo"))
    assert found[:4] == ("a", "b", at("2027-01-01T09:00"), at("2027-01-01T09:00"))


@pytest.mark.parametrize("day", ["2028-02-04", "2040-06-01"])
def test_a_distant_collision_is_found_across_midnight(day):
    found = breach(a=timing(daily("23:00")), b=timing({"kind": "once", "at": f"{day}T01:00"}))
    assert found.second_at == at(f"{day}T01:00") == found.first_at + timedelta(hours=2)


def test_a_day_is_a_calendar_day_in_the_jobs_zone():
    triggers = cron("0 23 * * mon"), cron("0 1 * * tue")
    assert breach({"per_day": 1}, a=timing(*triggers, timezone="Asia/Tokyo")) is None
    found = breach({"per_day": 2}, a=timing(daily("1:00", "12:00", "23:00"), timezone="Asia/Tokyo"))
    assert found.second_at == at("2027-01-02T23:00+09:00")
    assert found.sentence.endswith("which makes 3 in one day in Asia/Tokyo.")


def test_dense_jobs_that_keep_the_rule_pass():
    even, odd = timing(cron("*/2 * * * * *")), timing(cron("1-59/2 * * * * *"))
    assert breach({"at_least": "1s", "per_day": 86_400}, even=even, odd=odd) is None
    assert first_coincidence({"even": even, "odd": odd}, NOW) is None


def test_a_loop_breaches_by_a_short_delay_or_by_copies():
    def loop(**fields):
        return breach(Loop=timing({"kind": "after_end", **fields}))

    assert loop(delay="4h") is None
    assert "“Loop” runs again 5 minutes after each run ends" in loop(delay="5m").sentence
    assert "“Loop” runs 2 copies side by side" in loop(delay="4h", copies=2).sentence


def test_a_coincidence_needs_two_different_jobs():
    twice = timing(daily("09:00"), cron("0 9 * * *"))
    assert first_coincidence({"a": twice, "b": timing(daily("09:01"))}, NOW) is None
    found = first_coincidence({"a": twice, "b": timing(cron("0 9 1 6 *"))}, NOW)
    assert found[:3] == ("a", "b", at("2027-06-01T09:00"))


jobs = st.builds(
    lambda hour, days, zone: timing(cron(f"0 {hour} {days}"), timezone=zone),
    st.integers(0, 23),
    st.sampled_from(["* * *", "* * sun", "L * *", "13 * fri"]),
    st.sampled_from(["UTC", "America/New_York", "Australia/Lord_Howe"]),
)


@settings(max_examples=40)
@given(st.lists(jobs, min_size=1, max_size=3), st.sampled_from([1, 4, 24]))
def test_the_first_breach_is_the_first_close_pair_of_the_merged_times(schedules, hours):
    end = NOW + timedelta(days=400)
    merged = sorted(time for each in schedules for time in takewhile(end.__ge__, each.times(NOW)))
    close = (pair for pair in pairwise(merged) if pair[1] - pair[0] < timedelta(hours=hours))
    found = breach({"at_least": f"{hours}h"}, **{str(n): each for n, each in enumerate(schedules)})
    assert (found[2:4] if found and found.second_at <= end else None) == next(close, None)
