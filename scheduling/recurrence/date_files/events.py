"""The days that an iCalendar file's events cover."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import Any

from scheduling.recurrence.fields import MOST_DATES
from scheduling.recurrence.rrule.reader import read_rule
from scheduling.recurrence.rrule.rule import Stamp
from scheduling.recurrence.rrule.walls import wall_times
from scheduling.recurrence.units import FIRST_YEAR, LAST_YEAR

# Some holiday feeds start their yearly events decades ago, so this is a year, not a count of them.
LAST_REPEATED_YEAR = 2100
_MOST_DAYS_WORKED_OUT = 25 * MOST_DATES
_MOST_REPEATING_EVENTS = 500


def dates_in(text: str) -> Iterator[date]:
    """Raises `ValueError` with the cause."""
    from icalendar import Calendar

    lines = [line.rstrip() for line in re.split(r"[\r\n]+", text.strip())]
    if sum(line.upper() == "BEGIN:VEVENT" for line in lines) > MOST_DATES:
        raise ValueError(f"The file holds more than {MOST_DATES:,} events.")
    try:
        calendars = Calendar.from_ical("\r\n".join(lines).encode(), multiple=True)
    except (ValueError, LookupError, TypeError, AttributeError, OSError) as error:
        raise ValueError(f"The iCalendar file cannot be read: {str(error)[:200]}") from None
    if not calendars:
        raise ValueError("The iCalendar file is cut short: it has no END:VCALENDAR line.")
    events = [event for calendar in calendars for event in calendar.walk("VEVENT")]
    if sum("RRULE" in event for event in events) > _MOST_REPEATING_EVENTS:
        raise ValueError(f"The file holds more than {_MOST_REPEATING_EVENTS} repeating events.")
    days = _covered(events)
    yield from islice(days, _MOST_DAYS_WORKED_OUT)
    if next(days, None):
        raise ValueError(f"The events cover more than {_MOST_DAYS_WORKED_OUT:,} days between them.")


def _covered(events: list[Any]) -> Iterator[date]:
    replaced: dict[str, set[date]] = {}
    # An event that replaces one repeat of a series comes first, and takes that repeat away.
    for event in sorted(events, key=lambda event: "RECURRENCE-ID" not in event):
        try:
            moved = replaced.setdefault(str(event.get("UID")), set())
            if "RECURRENCE-ID" in event:
                moved.add(_day(event["RECURRENCE-ID"].dt))
            if str(event.get("STATUS")).upper() == "CANCELLED":
                continue
            removed = _listed(event, "EXDATE") | (set() if "RECURRENCE-ID" in event else moved)
            length = _length(event)
            for start in _starts(event):
                if start not in removed:
                    yield from (start + timedelta(days) for days in range(length))
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            name = str(event.get("SUMMARY", "without a name"))[:60]
            raise ValueError(f"The event “{name}” cannot be read: {str(error)[:200]}") from None


def _day(value: date) -> date:
    return value.date() if isinstance(value, datetime) else value


def _length(event: Any) -> int:
    start, end = event.start, event.end
    if isinstance(end, datetime) and end.tzinfo and start.tzinfo:
        end = end.astimezone(start.tzinfo)
    # The end is not part of the event: one that ends at midnight leaves that day alone.
    into_last_day = isinstance(end, datetime) and end.time() != time(0)
    return max((_day(end) - _day(start)).days + into_last_day, 1)


def _all(event: Any, name: str) -> list[Any]:
    found = event.get(name, [])
    return found if isinstance(found, list) else [found]


def _listed(event: Any, name: str) -> set[date]:
    values = [item.dt for line in _all(event, name) for item in line.dts]
    return {_day(value[0] if isinstance(value, tuple) else value) for value in values}


def _starts(event: Any) -> Iterator[date]:
    first = _day(event.start)
    if not FIRST_YEAR <= first.year <= LAST_YEAR:
        raise ValueError(f"It starts outside the years {FIRST_YEAR} to {LAST_YEAR}.")
    yield first
    yield from _listed(event, "RDATE")
    for line in _all(event, "RRULE"):
        rule = read_rule(f"DTSTART:{first:%Y%m%d}\nRRULE:{line.to_ical().decode()}")
        last = date(LAST_REPEATED_YEAR, 12, 31)
        if rule.until:
            last = min(last, _last_day(event.start, rule.until))
        days = wall_times(rule, range(first.toordinal(), last.toordinal() + 1))
        yield from (date.fromordinal(day) for day, _ in islice(days, rule.count))


def _last_day(start: date, until: Stamp) -> date:
    if until.whole_day or not isinstance(start, datetime):
        return until.wall.date()
    wall = until.wall
    if until.zone and start.tzinfo:
        wall = wall.replace(tzinfo=UTC).astimezone(start.tzinfo)
    return wall.date() - timedelta(days=wall.time() < start.time())
