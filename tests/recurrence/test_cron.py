import pytest

from tests.recurrence.support import at, cron, local_times, timing


@pytest.mark.parametrize(
    ("hours", "expected"),
    [
        ("22-4/2", [0, 2, 4, 22]),
        ("23-4/2", [1, 3, 23]),
        ("21-6/4", [1, 5, 21]),
        ("9-9/2", [9]),
        ("09-9,11", [9, 11]),
        ("18/2", [18, 20, 22]),
    ],
)
def test_a_range_keeps_its_step_even_when_it_wraps(hours, expected):
    schedule = timing(cron(f"0 {hours} * * *"), start_date="2027-01-04", end_date="2027-01-04")
    assert list(map(int, local_times(schedule, 30, shape="%H"))) == expected


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ("1W,15,L * *", [3, 15, 31]),
        ("LW,L-1,16W * ?", [17, 30, 31]),
        ("L-2W * *", [28]),
        ("29-L * *", [29, 30, 31]),
        ("30-2 * *", [1, 2, 30, 31]),
        ("? * mon#2,5L,SUN", [2, 9, 10, 16, 23, 28, 30]),
        ("* * friL,7#1", [2, 28]),
        ("* * 1-3#5", [31]),
        ("L * tue#1", [4, 31]),
        ("*/2 * sun-sun", [9, 23]),
        ("*/10 * 0-7", [1, 11, 21, 31]),
        ("* nov-may/2 7-7", [2, 9, 16, 23, 30]),
        ("* * fri-tue/3", [3, 7, 10, 14, 17, 21, 24, 28, 31]),
    ],
)
def test_day_fields_mix_their_forms(days, expected):
    may = timing(cron(f"0 9 {days}"), start_date="2027-05-01", end_date="2027-05-31")
    assert list(map(int, local_times(may, 40, shape="%d"))) == expected


def test_the_weekday_nearest_the_31st_skips_short_months():
    assert local_times(timing(cron("0 0 31W * *")), 3, shape="%m-%d") == ["01-29", "03-31", "05-31"]


def test_a_rare_day_is_found_across_a_century_that_does_not_leap():
    schedule = timing(cron("0 0 * 2 mon#5"))
    assert schedule.next_after(at("2072-03-01")) == at("2112-02-29")
