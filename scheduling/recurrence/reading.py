"""Times, dates and names read as people type them. What is ambiguous raises `ValueError`."""

import re
from datetime import UTC, date, datetime, time
from functools import lru_cache

from scheduling.recurrence.units import FIRST_YEAR, LAST_YEAR
from scheduling.recurrence.words import DAY_NAMES, MONTH_NAMES

WEEKDAYS = tuple(name[:3].lower() for name in DAY_NAMES)

_TIME = re.compile(r"(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.0+)?)?)? ?(?:([ap])\.?m\.?)?", re.ASCII)
_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", re.ASCII)
_DATE_AND_TIME = re.compile(r"([^\sT]+)(?:T|\s+)(.+)", re.IGNORECASE)
_OFFSET = re.compile(r"(z|utc|[+-]\d\d(:?\d\d)?)$", re.IGNORECASE)
_DAY_RANGE = re.compile(r"([a-z]+) ?(?:-|\N{EN DASH}| to ) ?([a-z]+)", re.IGNORECASE)
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1, "last day": -1}
_EARLIEST, _BEYOND = (datetime(year, 1, 1, tzinfo=UTC) for year in (FIRST_YEAR, LAST_YEAR + 1))


def _text(value: object) -> str:
    return " ".join(str(value)[:60].split())


def read_time(value: object) -> time:
    return _read_time(str(value))


@lru_cache(maxsize=4_096)
def _read_time(typed: str) -> time:
    text = _text(typed)
    match = _TIME.fullmatch(text.lower())
    if not match or not (match[2] or match[4]):
        raise ValueError(f"“{text}” is not a time of day. Write it like 09:00 or 17:30.")
    hour, minute, second = (int(part or 0) for part in match.groups()[:3])
    if match[4] and 1 <= hour <= 12:
        hour = hour % 12 + (12 if match[4] == "p" else 0)
    elif match[4]:
        raise ValueError(f"“{text}” mixes the 12-hour and 24-hour clocks. Write it like 17:30.")
    if hour > 23 or minute > 59 or second > 59:
        raise ValueError(f"There is no time “{text}”. A day runs from 00:00 to 23:59:59.")
    return time(hour, minute, second)


def read_date(value: object) -> date:
    text = _text(value)
    if not (match := _DATE.fullmatch(text)):
        raise ValueError(f"Write the date “{text}” as year-month-day, like 2027-01-31.")
    try:
        day = date(*map(int, match.groups()))
    except ValueError:
        raise ValueError(f"There is no date “{text}”.") from None
    if day.year < FIRST_YEAR:
        raise ValueError(f"“{text}” is too long ago. Dates begin in {FIRST_YEAR}.")
    return day


def read_wall(value: object) -> datetime:
    text = _text(value)
    if not (match := _DATE_AND_TIME.fullmatch(text)):
        raise ValueError(f"“{text}” is not a date and time. Write it like 2027-01-31T09:00.")
    if _OFFSET.search(match[2]):
        raise ValueError(f"Leave the offset off “{text}”: it is read in the schedule's time zone.")
    wall = datetime.combine(read_date(match[1]), read_time(match[2]))
    if wall.year > LAST_YEAR:
        raise ValueError(f"“{text}” is too far ahead. Times end in {LAST_YEAR}.")
    return wall


def read_instant(value: object) -> datetime:
    text = _text(value)
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(text.upper())
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None:
        raise ValueError(
            f"“{text}” is not a date and time with an offset."
            " Write it like 2027-01-31T09:00+01:00 or 2027-01-31T08:00Z."
        )
    if not _EARLIEST <= moment < _BEYOND:
        raise ValueError(f"“{text}” is not in the years {FIRST_YEAR} to {LAST_YEAR}.")
    # PostgreSQL refuses offsets that RFC 3339 allows, such as +22:00.
    return moment.astimezone(UTC)


@lru_cache(maxsize=256)
def _read_weekday(typed: str) -> str:
    text = _text(typed).lower().rstrip(".")
    for name in DAY_NAMES:
        if len(text) >= 2 and f"{name.lower()}s".startswith(text):
            return name[:3].lower()
    cause = " Systems number the days differently." if text.isdigit() else ""
    raise ValueError(f"“{_text(typed)}” is not a weekday.{cause} Write a name, like mon or Monday.")


def read_weekday(value: object) -> str:
    return _read_weekday(str(value))


def read_month(value: object) -> int:
    text = _text(value).lower().rstrip(".")
    for number, name in MONTH_NAMES.items():
        if text.lstrip("0") == str(number) or (len(text) >= 3 and name.lower().startswith(text)):
            return number
    raise ValueError(f"“{_text(value)}” is not a month. Write 1 to 12, or a name like jan.")


def read_place(value: object, *, most: int, from_end: int, expected: str) -> int:
    """A place counted from the start (1, 2nd, third) or from the end (-1, last)."""
    text = _text(value).lower()
    match = re.fullmatch(r"([+-]?[0-9]+)(?:st|nd|rd|th)?", text)
    number = int(match[1]) if match else _PLACES.get(text, 0)
    if not number or not -from_end <= number <= most:
        raise ValueError(f"“{_text(value)}” is not {expected}.")
    return number


def read_list(value: object) -> object:
    """One value, or several with commas between, where a list is expected."""
    if isinstance(value, str):
        return [item for item in value.split(",") if item.strip()]
    return [value] if isinstance(value, int | float | date | time) else value


def read_weekday_list(value: object) -> object:
    """Also spells out ranges such as mon-fri."""
    items = read_list(value)
    if not isinstance(items, list):
        return items
    days: list[object] = []
    for item in items:
        if item not in WEEKDAYS and (match := _DAY_RANGE.fullmatch(_text(item))):
            start, end = (WEEKDAYS.index(read_weekday(name)) for name in match.groups())
            days += [WEEKDAYS[(start + step) % 7] for step in range((end - start) % 7 + 1)]
        else:
            days.append(item)
    return days
