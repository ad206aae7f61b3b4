from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from scheduling.recurrence import words
from scheduling.recurrence.fields import Weekdays, weekday_numbers
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.triggers.by_day import Repeating, Shift, Shiftable, Times
from scheduling.recurrence.units import weekday_of


class Weekly(Shiftable):
    """On chosen weekdays, every week or every few weeks."""

    label = "Weekly"
    presets = {
        "Mondays at 09:00": {"kind": "weekly", "weekdays": ["mon"], "times": ["09:00"]},
        "Fridays at 17:00": {"kind": "weekly", "weekdays": ["fri"], "times": ["17:00"]},
        "Every other Sunday at 03:00": {
            "kind": "weekly",
            "every": 2,
            "weekdays": ["sun"],
            "times": ["03:00"],
        },
    }

    kind: Literal["weekly"]
    every: int = Field(
        1,
        ge=1,
        le=520,
        title="Every how many weeks",
        description="Counted from the week of the start date. Weeks begin on Monday.",
    )
    weekdays: Weekdays = Field(title="On", description="One or more weekdays.")
    times: Times = ()
    repeat: Repeating = None
    shift: Shift = None

    def named_days(self, frame: Frame, among: range) -> Iterator[int]:
        step, chosen = 7 * self.every, weekday_numbers(self.weekdays)
        first_monday = frame.day_zero - weekday_of(frame.day_zero)
        for monday in range(among.start - (among.start - first_monday) % step, among.stop, step):
            yield from (monday + weekday for weekday in chosen if monday + weekday in among)

    def describe_days(self) -> str:
        named = words.weekdays(weekday_numbers(self.weekdays))
        return f"every {named}" if self.every == 1 else f"every {self.every} weeks on {named}"
