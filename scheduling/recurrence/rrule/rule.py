"""A recurrence rule as read from its text."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from scheduling.recurrence.units import DAY


class Frequency(NamedTuple):
    unit: str
    seconds: int
    """Nominal, for months and years."""


FREQUENCIES = {
    "SECONDLY": Frequency("second", 1),
    "MINUTELY": Frequency("minute", 60),
    "HOURLY": Frequency("hour", 3_600),
    "DAILY": Frequency("day", DAY),
    "WEEKLY": Frequency("week", 7 * DAY),
    "MONTHLY": Frequency("month", 30 * DAY),
    "YEARLY": Frequency("year", 360 * DAY),
}


class Stamp(NamedTuple):
    """A DTSTART, UNTIL or EXDATE value."""

    wall: datetime
    zone: str | None
    whole_day: bool


# Compared by identity: one text is read once, and what follows from it is cached by the object.
@dataclass(frozen=True, eq=False)
class Rule:
    start: Stamp
    frequency: Frequency
    interval: int
    count: int | None
    until: Stamp | None
    week_start: int
    weekdays: tuple[tuple[int, int], ...]
    """BYDAY, as pairs of a place (0 for every one) and a weekday."""
    by: Mapping[str, tuple[int, ...]]
    """The other BY parts, by name."""
    excluded: tuple[Stamp, ...]

    @property
    def repeating(self) -> bool:
        return self.frequency.seconds < DAY
