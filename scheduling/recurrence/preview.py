"""The next times of a schedule given as plain data."""

from datetime import datetime
from itertools import islice
from typing import NamedTuple

from pydantic import Field

from scheduling.recurrence.fields import Instant
from scheduling.recurrence.timing import Occurrence, Timing
from scheduling.recurrence.zones import Zone
from scheduling.shapes import Description, Invalid, Problem

# What a conformance case says about itself, so that one can be previewed as it stands.
_CASE_KEYS = frozenset({"id", "why", "source", "expect", "exhausted", "error"})


class Preview(NamedTuple):
    timing: Timing
    occurrences: tuple[Occurrence, ...]
    exhausted: bool
    """No foreseeable time follows these."""


class _Entry(Timing):
    timezone: Zone = "UTC"
    description: Description = ""
    after: Instant | None = None
    count: int = Field(10, ge=0, le=1_000)


def preview(entry: object, now: datetime) -> Preview:
    """Raises `Invalid` for a schedule that is malformed or can never fire."""
    if not isinstance(entry, dict) or "trigger" not in entry:
        return _preview(entry, now)
    if "triggers" in entry:
        raise Invalid.at("trigger", message="Give trigger or triggers, not both.")
    schedule = {key: value for key, value in entry.items() if key not in _CASE_KEYS}
    schedule["triggers"] = [schedule.pop("trigger")]
    try:
        return _preview(schedule, now)
    except Invalid as error:
        raise Invalid(*map(_under_one_trigger, error.problems)) from None


def _preview(entry: object, now: datetime) -> Preview:
    parsed = _Entry.parse(entry)
    timing = Timing.take(parsed)
    after = parsed.after or now
    timing.check(after)
    found = tuple(islice(timing.occurrences(after), parsed.count + 1))
    return Preview(timing, found[: parsed.count], exhausted=len(found) <= parsed.count)


def _under_one_trigger(problem: Problem) -> Problem:
    if problem.path[:2] != ("triggers", 0):
        return problem
    return Problem(("trigger", *problem.path[2:]), problem.message)
