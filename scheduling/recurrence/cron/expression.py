"""A whole cron expression, with Vixie cron's meaning."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from scheduling.recurrence.cron.days import Dates, Weekdays, days_in, read_dates, read_weekdays
from scheduling.recurrence.cron.values import HOUR, MINUTE, MONTH, SECOND, values_of
from scheduling.recurrence.stretches import compact
from scheduling.recurrence.units import months_over

_NAMED = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class Expression(NamedTuple):
    time_fields: tuple[str, str, str]
    """Second, minute and hour, as written."""
    times: Sequence[int]
    repeating: bool
    months: tuple[int, ...]
    dates: Dates
    weekdays: Weekdays
    either_day: bool

    def days(self, among: range) -> Iterator[int]:
        for month in months_over(among):
            if month.number in self.months:
                days = days_in(month.days, self.dates, self.weekdays, self.either_day)
                yield from days[bisect_left(days, among.start) :]


@lru_cache(maxsize=16_384)
def read_expression(text: str) -> Expression:
    """Raises `ValueError` with the cause."""
    second, minute, hour, day, month, weekday = _fields(text.lower())
    day, weekday = "*" if day == "?" else day, "*" if weekday == "?" else weekday
    return Expression(
        (second, minute, hour),
        _times(second, minute, hour),
        minute[0] == "*" or hour[0] == "*",
        values_of(month, MONTH),
        read_dates(day),
        read_weekdays(weekday),
        day[0] != "*" and weekday[0] != "*",
    )


def _fields(text: str) -> list[str]:
    if text == "@reboot":
        raise ValueError("@reboot names no time. Use a startup trigger instead.")
    if text.startswith("@") and text not in _NAMED:
        raise ValueError(f"There is no “{text[:40]}”. Choose from {', '.join(_NAMED)}.")
    fields = _NAMED.get(text, text).split()
    if len(fields) not in (5, 6):
        raise ValueError(
            "A cron expression has five fields (minute, hour, day of month, month, day of week),"
            f" or six with seconds first. This has {len(fields)}."
        )
    return fields if len(fields) == 6 else ["0", *fields]


@lru_cache(maxsize=2_048)
def _times(second: str, minute: str, hour: str) -> Sequence[int]:
    seconds, minutes = values_of(second, SECOND), values_of(minute, MINUTE)
    return compact(
        [h * 3_600 + m * 60 + s for h in values_of(hour, HOUR) for m in minutes for s in seconds]
    )
