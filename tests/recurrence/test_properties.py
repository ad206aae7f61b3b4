from datetime import timedelta
from itertools import islice, pairwise, takewhile

from hypothesis import given, settings
from hypothesis import strategies as st

from scheduling.recurrence import Timing
from tests.recurrence import reference
from tests.recurrence.support import at

CHANGES = [
    ("America/New_York", "2027-03-14T07:00"),
    ("Europe/Berlin", "2027-10-31T01:00"),
    ("Australia/Lord_Howe", "2027-04-03T15:00"),  # back half an hour
    ("Australia/Lord_Howe", "2027-10-02T15:30"),
    ("Pacific/Apia", "2011-12-30T10:00"),  # a whole day is skipped
    ("America/Santiago", "2022-09-11T04:00"),  # no midnight
    ("America/Santiago", "2023-04-02T03:00"),  # 23:00 twice
    ("America/Havana", "2023-11-05T05:00"),  # midnight twice
    ("America/Nuuk", "2027-03-28T01:00"),  # the gap ends on the next day
    ("America/St_Johns", "2009-11-01T02:31"),  # back across midnight
    ("Antarctica/Troll", "2027-10-31T01:00"),  # back two hours
    ("Asia/Kathmandu", "2028-02-29T00:00"),
]

hours = st.sampled_from([0, 1, 2, 3, 12, 22, 23])
minutes = st.sampled_from([0, 15, 30, 45, 59])
clock_times = st.builds("{:02}:{:02}".format, hours, minutes)
steps = st.sampled_from([7, 15, 30, 45, 60, 90, 420, 1440]).map("{}m".format)
shifts = st.sampled_from([None, "before", "after"])
window = {"from": clock_times, "until": clock_times}


def some(values, most=4):
    return st.lists(values, min_size=1, max_size=most)


def cron_field(values):
    listed = some(values).map(lambda chosen: ",".join(map(str, chosen)))
    return listed | st.sampled_from(["*", "*/2", "*/5"])


def kind(name, **fields):
    return st.fixed_dictionaries({"kind": st.just(name), **fields})


def by_day(name, **fields):
    fields["every"] = st.sampled_from([1, 1, 2, 3])
    repeat = st.fixed_dictionaries({"every": steps, **window})
    return kind(name, **fields, times=some(clock_times)) | kind(name, **fields, repeat=repeat)


weekdays = some(st.sampled_from(reference.NAMES), 7)
expressions = st.builds(
    "{} {} {} * {}".format,
    cron_field(minutes),
    cron_field(hours),
    cron_field(st.integers(1, 31)),
    cron_field(st.integers(0, 6)),
)
patterns = st.one_of(
    kind("cron", expression=expressions),
    by_day("daily", business_days=st.booleans()),
    by_day("daily", weekdays=weekdays, business_days=st.just(False)),
    by_day("weekly", weekdays=weekdays, shift=shifts),
    by_day("monthly", days=some(st.sampled_from([1, 3, 11, 14, 29, 30, 31, -1])), shift=shifts),
    by_day("monthly", weeks=some(st.sampled_from([1, 2, 4, -1])), weekdays=weekdays, shift=shifts),
    by_day("monthly", business_day=st.sampled_from([1, 2, 9, -1, -2])),
)


@st.composite
def schedules(draw):
    """A schedule, and a clock change in its zone."""
    zone_name, change = draw(st.sampled_from(CHANGES))

    def dates(first, last):
        return st.integers(first, last).map(lambda n: str(at(change).date() + timedelta(n)))

    walls = st.builds("{}T{}".format, dates(-2, 1), clock_times)
    triggers = st.one_of(
        patterns,
        kind("once", at=walls),
        kind("interval", every=steps, start=walls),
        kind("interval", every=steps, start=walls, between=st.fixed_dictionaries(window)),
    )
    return at(change), {
        "timezone": zone_name,
        "triggers": draw(some(triggers, 3)),
        "start_date": draw(dates(-12, 0)),
        "end_date": draw(st.none() | dates(0, 2)),
        "skip_closed_days": draw(st.sampled_from([False, False, True])),
        "calendar": {"workdays": draw(weekdays), "holidays": draw(some(dates(-3, 3), 2))},
    }


@settings(max_examples=400)
@given(schedules())
def test_times_agree_with_a_minute_by_minute_walk(drawn):
    change, schedule = drawn
    after, until = change - timedelta(days=2), change + timedelta(days=2)
    walked = reference.times(schedule, reference.minutes_around(schedule["timezone"], change))
    found = takewhile(until.__ge__, Timing.parse(schedule).times(after))
    assert list(found) == [time for time in walked if after < time <= until]


@settings(max_examples=150)
@given(schedules(), st.integers(-90 * 60, 90 * 60), st.sampled_from([0, 1, 999_999]))
def test_times_rise_strictly_and_are_the_same_from_any_starting_point(drawn, seconds, micro):
    change, schedule = drawn
    timing = Timing.parse(schedule)
    after, later = change - timedelta(hours=3), change + timedelta(0, seconds, micro)
    times = list(islice(timing.times(after), 30))
    assert all(first < second for first, second in pairwise([after, *times]))
    assert [timing.next_after(time) for time in times[:-1]] == times[1:]
    rest = [time for time in times if time > later]
    assert list(islice(timing.times(later), len(rest))) == rest
    assert [each.at for each in islice(timing.occurrences(after), 30)] == times
    assert all(map(timing.allows, times))


@settings(max_examples=100)
@given(schedules(), st.integers(-3_600, 30 * 3_600))
def test_the_latest_time_is_the_last_of_those_that_have_come(drawn, seconds):
    change, schedule = drawn
    timing = Timing.parse(schedule)
    after, until = change - timedelta(days=6), change + timedelta(seconds=seconds)
    come = takewhile(until.__ge__, timing.times(after))
    assert timing.latest_until(after, until) == max(come, default=None)


@settings(max_examples=100)
@given(schedules())
def test_a_dump_parses_back_to_the_same_timing(drawn):
    timing = Timing.parse(drawn[1])
    assert Timing.parse(timing.dump()) == timing == Timing.model_validate_json(timing.to_json())
