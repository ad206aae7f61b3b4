"""Reads the NAME=value parts of an RRULE line."""

import re
from datetime import datetime

from scheduling.recurrence.rrule.rule import FREQUENCIES, Rule, Stamp
from scheduling.recurrence.units import YEAR
from scheduling.shapes import suggestion

# The end of a counted rule is found by counting from DTSTART.
MOST_COUNT = 10_000
_LONGEST_STEP_YEARS = 100

_DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_RANGES = {
    "BYSECOND": (0, 59),
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTH": (1, 12),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYSETPOS": (-366, 366),
}
_NAMES = ("FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", *_RANGES)
_NOT_WITH = {
    "BYMONTHDAY": {"WEEKLY"},
    "BYYEARDAY": {"DAILY", "WEEKLY", "MONTHLY"},
    "BYWEEKNO": FREQUENCIES.keys() - {"YEARLY"},
}
_STAMP = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(Z)?)?", re.ASCII)
_WEEKDAY = re.compile(rf"([+-]?[0-9]{{1,2}})?({'|'.join(_DAY_CODES)})")


def read_parts(line: str, start: Stamp, excluded: tuple[Stamp, ...]) -> Rule:
    parts = _split(line)
    _check_together(parts)
    frequency = FREQUENCIES[parts["FREQ"]]
    longest = _LONGEST_STEP_YEARS * YEAR // frequency.seconds
    return Rule(
        start=start,
        frequency=frequency,
        interval=_number("INTERVAL", parts.get("INTERVAL", "1"), 1, longest),
        count=_number("COUNT", parts["COUNT"], 1, MOST_COUNT) if "COUNT" in parts else None,
        until=read_stamp("UNTIL", parts["UNTIL"], None) if "UNTIL" in parts else None,
        week_start=_DAY_CODES.index(parts.get("WKST", "MO")),
        weekdays=_weekdays(parts),
        by={
            name: tuple(sorted({_number(name, item, *limits) for item in parts[name].split(",")}))
            for name, limits in _RANGES.items()
            if name in parts
        },
        excluded=excluded,
    )


def read_stamp(name: str, text: str, zone: str | None) -> Stamp:
    if not (match := _STAMP.fullmatch(text)):
        raise ValueError(f"Write {name} like 20270131T090000 or 20270131, not “{text[:40]}”.")
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    try:
        wall = datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise ValueError(f"{name} names “{text}”, and there is no such date or time.") from None
    if match[7] and zone not in (None, "UTC"):
        raise ValueError(f"{name} has both a TZID and a Z, which means UTC. Keep one.")
    return Stamp(wall, "UTC" if match[7] else zone, whole_day=match[4] is None)


def _split(line: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in filter(None, line.split(";")):
        name, _, value = part.partition("=")
        if name not in _NAMES:
            close = suggestion(name[:40], map(str.lower, _NAMES))
            raise ValueError(f"An RRULE has no part “{name[:40]}”.{close}")
        if name in parts:
            raise ValueError(f"{name} is given twice.")
        parts[name] = value
    return parts


def _check_together(parts: dict[str, str]) -> None:
    if parts.get("FREQ") not in FREQUENCIES:
        raise ValueError(f"The RRULE needs a FREQ: one of {', '.join(FREQUENCIES)}.")
    if "COUNT" in parts and "UNTIL" in parts:
        raise ValueError("Give COUNT or UNTIL, not both.")
    if parts.get("WKST", "MO") not in _DAY_CODES:
        raise ValueError(f"WKST takes one of {', '.join(_DAY_CODES)}.")
    for name, frequencies in _NOT_WITH.items():
        if name in parts and parts["FREQ"] in frequencies:
            raise ValueError(f"{name} does not go with FREQ={parts['FREQ']}.")
    if [name for name in parts if name.startswith("BY")] == ["BYSETPOS"]:
        raise ValueError("BYSETPOS picks among the times of another BY part, and there is none.")


def _number(name: str, text: str, least: int, most: int) -> int:
    signed = least < 0
    if re.fullmatch(r"[+-]?[0-9]{1,12}", text):
        number = int(text)
        if least <= number <= most and (number or not signed):
            return number
    allowed = f"1 to {most}, or -1 to {least}" if signed else f"{least} to {most:,}"
    raise ValueError(f"{name} takes {allowed}, not “{text[:40]}”.")


def _weekdays(parts: dict[str, str]) -> tuple[tuple[int, int], ...]:
    pairs = set()
    for item in parts["BYDAY"].split(",") if "BYDAY" in parts else ():
        if not (match := _WEEKDAY.fullmatch(item)):
            raise ValueError(f"BYDAY takes days like MO, 2TU or -1FR, not “{item[:40]}”.")
        if match[1] and (parts["FREQ"] not in ("MONTHLY", "YEARLY") or "BYWEEKNO" in parts):
            raise ValueError(f"BYDAY={item} needs FREQ=MONTHLY or YEARLY, without BYWEEKNO.")
        place = _number("A place in BYDAY", match[1], -53, 53) if match[1] else 0
        pairs.add((place, _DAY_CODES.index(match[2])))
    return tuple(sorted(pairs))
