"""Dates, times and lists in plain English, whatever the machine's locale."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = {
    1: "January",
    2: "February",
    3: "March",
    4: "April",
    5: "May",
    6: "June",
    7: "July",
    8: "August",
    9: "September",
    10: "October",
    11: "November",
    12: "December",
}
_PLACES = ("first", "second", "third", "fourth", "fifth")
_UNITS = {"hour": 3_600, "minute": 60, "second": 1}
_MOST_LISTED = 6


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Iterable[object], joiner: str = "and") -> str:
    *rest, last = map(str, items)
    if len(rest) >= _MOST_LISTED:
        return f"{', '.join(rest[:3])} {joiner} {len(rest) - 2} more"
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def counted(count: int, unit: str) -> str:
    return f"{count} {unit}" if count == 1 else f"{count:,} {unit}s"


def every(count: int, unit: str) -> str:
    return f"every {unit if count == 1 else counted(count, unit)}"


def length(duration: timedelta) -> str:
    seconds = int(duration.total_seconds())
    parts: list[str] = []
    # "24 hours" is not "a day" when the clocks change, so only longer spans are told in days.
    units = {"day": 86_400, **_UNITS} if duration.days >= 2 else _UNITS
    for unit, size in units.items():
        if not parts and size < seconds < 2 * size and seconds % (size // 60) == 0:
            continue  # "90 minutes", not "1 hour 30 minutes"
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(counted(count, unit))
    return " ".join(parts)


def every_length(duration: timedelta) -> str:
    text = length(duration)
    return f"every {text.removeprefix('1 ') if text.count(' ') == 1 else text}"


def ordinal(number: int) -> str:
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if number % 100 in (11, 12, 13) else suffix}"


def place(number: int) -> str:
    """1 is "first", -1 "last" and -2 "second last"."""
    if number < 0:
        return "last" if number == -1 else f"{place(-number)} last"
    return _PLACES[number - 1] if number <= len(_PLACES) else ordinal(number)


def from_the_end_last(number: int) -> tuple[bool, int]:
    """A sort key for places that count from either end."""
    return number < 0, number


def _runs(numbers: Iterable[int], names: Mapping[int, str]) -> list[str]:
    parts = []
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [names[number] for _, number in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return parts


def numbers(values: Sequence[int]) -> str:
    return listed(_runs(values, {value: str(value) for value in values}))


def weekdays(numbers: Iterable[int]) -> str:
    return listed(_runs(numbers, dict(enumerate(DAY_NAMES))))


def placed_weekdays(pairs: Iterable[tuple[int, int]]) -> list[str]:
    """Pairs of a place and a weekday, as in "the second Monday"."""
    ordered = sorted(pairs, key=lambda pair: (*from_the_end_last(pair[0]), pair[1]))
    return [f"the {place(number)} {DAY_NAMES[weekday]}" for number, weekday in ordered]


def months(numbers: Iterable[int]) -> str:
    return listed(_runs(numbers, MONTH_NAMES))


def month_days(numbers: Sequence[int]) -> str:
    """As in "1st to 7th, 15th and last day"."""
    dates = {number: ordinal(number) for number in numbers if number > 0}
    from_end = [f"{place(number)} day" for number in sorted(numbers) if number < 0]
    return listed([*_runs(dates, dates), *from_end])


def clock_time(wall: time | datetime) -> str:
    return f"{wall:%H:%M:%S}" if wall.second else f"{wall:%H:%M}"


def at_times(times: Iterable[time]) -> str:
    return f"at {listed(map(clock_time, times))}"


def from_to(opening: time, closing: time) -> str:
    text = f"from {clock_time(opening)} to {clock_time(closing)}"
    return f"{text} the next day" if closing < opening else text


def day_date(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month]} {day.year}"


def date_time(wall: datetime) -> str:
    return f"{day_date(wall)} at {clock_time(wall)}"
