"""One cell of a spreadsheet as a date."""

import re
from datetime import date
from typing import NamedTuple

from scheduling.recurrence.reading import read_month
from scheduling.recurrence.units import FIRST_YEAR
from scheduling.recurrence.words import DAY_NAMES

_WEEKDAY = "|".join(f"{name[:3]}(?:{name[3:]}|s|rs?)?" for name in DAY_NAMES)
_TIME = r"(?:t|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?$"
_AROUND_THE_DATE = re.compile(rf"\b(?:{_WEEKDAY}|the|of)\b|{_TIME}|(?<=\d)(?:st|nd|rd|th)\b", re.I)
_THREE_PARTS = re.compile(r"(\d{1,4}|[a-z]{3,9})[-/., ]+(\d\d?|[a-z]{3,9})[-/., ]+(\d{1,4})", re.A)
_COMPACT = re.compile(r"((?:19|20|21)\d\d)([01]\d)([0-3]\d)", re.A)
_LONGEST = 60


class Reading(NamedTuple):
    """What a cell says if days come before months, and if months do. None is no real date."""

    day_first: date | None
    month_first: date | None


def read_cell(cell: str) -> Reading | None:
    """None if it does not look like a date."""
    if len(cell) > _LONGEST:
        return None
    text = _AROUND_THE_DATE.sub(" ", " ".join(cell.lower().split())).strip(" ,.()'")
    if not (match := _COMPACT.fullmatch(text) or _THREE_PARTS.fullmatch(text)):
        return None
    first, middle, last = match.groups()
    if first.isdigit() and len(first) == 4:
        orders = [(first, middle, last)] * 2
    elif len(last) not in (2, 4):
        return None
    elif first.isdigit() and middle.isdigit():
        orders = [(last, middle, first), (last, first, middle)]
    else:
        orders = [(last, middle, first) if first.isdigit() else (last, first, middle)] * 2
    if not all(part.isdigit() or _is_month(part) for part in (first, middle)):
        return None
    return Reading(*(_date(*order) for order in orders))


def _is_month(word: str) -> bool:
    try:
        return bool(read_month(word))
    except ValueError:
        return False


def _date(year: str, month: str, day: str) -> date | None:
    try:
        found = date(int(year) + (2000 if len(year) == 2 else 0), read_month(month), int(day))
    except ValueError:
        return None
    return found if found.year >= FIRST_YEAR else None
