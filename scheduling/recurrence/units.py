"""The whole numbers this package computes with.

An *instant* is seconds since 1970 in UTC, a *day* is a date's ordinal, and a time of day is
seconds since midnight on the wall clock. Unlike datetimes, they compare rightly in a repeated
hour and cannot overflow.
"""

from calendar import monthrange
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

DAY = 86_400
YEAR = 366 * DAY
SECOND = timedelta(seconds=1)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
EPOCH_DAY = EPOCH.toordinal()

# Searches stay well inside what `date` can hold, so that they may look a few years past an end.
FIRST_YEAR, LAST_YEAR = 1900, 9899
EARLIEST = (datetime(FIRST_YEAR - 1, 12, 30, tzinfo=UTC) - EPOCH) // SECOND
LATEST = (datetime(LAST_YEAR + 1, 1, 2, tzinfo=UTC) - EPOCH) // SECOND


def instant_of(moment: datetime) -> int:
    """Rounds down to the second."""
    if moment.tzinfo is None:
        raise ValueError(f"{moment} has no time zone, so it names no instant.")
    elapsed = moment - EPOCH
    return elapsed.days * DAY + elapsed.seconds


def instant_from(moment: datetime) -> int:
    """Rounds up to the second."""
    return instant_of(moment) + bool(moment.microsecond)


def moment_of(instant: int) -> datetime:
    return EPOCH + timedelta(0, instant)


def seconds_of(wall: time | datetime) -> int:
    return wall.hour * 3_600 + wall.minute * 60 + wall.second


def time_of(seconds: int) -> time:
    return time(seconds // 3_600, seconds // 60 % 60, seconds % 60)


def weekday_of(day: int) -> int:
    """Monday is 0."""
    return (day - 1) % 7


class Month(NamedTuple):
    serial: int
    number: int
    days: range


@lru_cache(maxsize=2_048)
def _month(serial: int) -> Month:
    year, number = serial // 12, serial % 12 + 1
    first = date(year, number, 1).toordinal()
    return Month(serial, number, range(first, first + monthrange(year, number)[1]))


def month_of(day: int) -> Month:
    civil = date.fromordinal(day)
    return _month(civil.year * 12 + civil.month - 1)


def months_over(days: range) -> Iterator[Month]:
    month = month_of(days.start)
    while month.days.start < days.stop:
        yield month
        month = _month(month.serial + 1)


def longest_month(number: int) -> int:
    return monthrange(2000, number)[1]


def on_weekday(days: range, weekday: int) -> range:
    return days[(weekday - weekday_of(days.start)) % 7 :: 7]


def at_places(items: Sequence[int], places: Iterable[int]) -> list[int]:
    """The items at those of `places` that exist, where 1 is the first and -1 the last."""
    return [items[place - (place > 0)] for place in places if abs(place) <= len(items)]
