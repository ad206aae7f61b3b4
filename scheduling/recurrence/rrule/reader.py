"""Reads DTSTART, RRULE and EXDATE lines. What RFC 5545 forbids raises `ValueError`."""

import re
from datetime import datetime
from functools import lru_cache

from scheduling.recurrence.rrule.parts import read_parts, read_stamp
from scheduling.recurrence.rrule.rule import Rule, Stamp
from scheduling.recurrence.units import FIRST_YEAR, LAST_YEAR
from scheduling.recurrence.zones import zone_name

_EXAMPLES = {"DTSTART": "DTSTART:20270104T090000", "RRULE": "RRULE:FREQ=WEEKLY;BYDAY=MO"}
_LINE_START = r"(?:DTSTART|RRULE|EXDATE|RDATE|EXRULE)[;:]"


@lru_cache(maxsize=16_384)
def read_rule(text: str) -> Rule:
    lines: dict[str, list[tuple[str, str]]] = {"DTSTART": [], "RRULE": [], "EXDATE": []}
    for line in _lines(text):
        head, _, value = ("RRULE:" + line if ":" not in line and "=" in line else line).partition(
            ":"
        )
        name, _, parameters = head.partition(";")
        if name.upper() not in lines:
            advice = " Add a once trigger for each extra date." if name.upper() == "RDATE" else ""
            raise ValueError(f"“{line[:40]}” is not a DTSTART, RRULE or EXDATE line.{advice}")
        lines[name.upper()].append((parameters, "".join(value.upper().split())))
    for name, example in _EXAMPLES.items():
        if len(lines[name]) != 1:
            raise ValueError(f"Give exactly one {name} line, like {example}.")
    start, *others = _stamps("DTSTART", *lines["DTSTART"][0])
    if others or not datetime(FIRST_YEAR, 1, 1) <= start.wall < datetime(LAST_YEAR + 1, 1, 1):
        raise ValueError(f"DTSTART takes one time, in the years {FIRST_YEAR} to {LAST_YEAR}.")
    excluded = tuple(stamp for line in lines["EXDATE"] for stamp in _stamps("EXDATE", *line))
    return read_parts(lines["RRULE"][0][1], start, excluded)


def _lines(text: str) -> list[str]:
    # Folded YAML joins the lines with spaces, and iCalendar breaks long ones with an indent.
    parted = re.sub(rf"(?:\s|\\n)+(?={_LINE_START})", "\n", text.strip(), flags=re.IGNORECASE)
    unfolded = re.sub(r"\n[ \t]+", "", parted)
    return [line.strip() for line in unfolded.splitlines() if line.strip()]


def _stamps(name: str, parameters: str, values: str) -> list[Stamp]:
    zone = None
    for parameter in filter(None, parameters.split(";")):
        key, _, value = parameter.partition("=")
        if key.upper() == "TZID":
            zone = zone_name(value.strip('"'))
        elif parameter.upper() not in ("VALUE=DATE", "VALUE=DATE-TIME"):
            raise ValueError(f"{name} takes TZID and VALUE=DATE, not “{parameter[:40]}”.")
    return [read_stamp(name, value, zone) for value in values.split(",")]
