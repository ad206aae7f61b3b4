from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from scheduling.recurrence import words
from scheduling.recurrence.fields import Weekdays, weekday_numbers
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.triggers.by_day import ByDay, Repeating, Times
from scheduling.recurrence.units import weekday_of
from scheduling.shapes import Problem

_WORKING_WEEK = ["mon", "tue", "wed", "thu", "fri"]


class Daily(ByDay):
    """Every day or every few days, perhaps only on some weekdays or on business days."""

    label = "Daily"
    presets = {
        "Every day at 02:00": {"kind": "daily", "times": ["02:00"]},
        "Weekdays at 09:00": {"kind": "daily", "weekdays": _WORKING_WEEK, "times": ["09:00"]},
        "Business days at 18:00": {"kind": "daily", "business_days": True, "times": ["18:00"]},
        "Every hour, on the hour": {"kind": "daily", "repeat": {"every": "1h"}},
        "Every 10 minutes in office hours": {
            "kind": "daily",
            "weekdays": _WORKING_WEEK,
            "repeat": {"every": "10m", "from": "09:00", "until": "17:00"},
        },
    }

    kind: Literal["daily"]
    every: int = Field(
        1, ge=1, le=3_660, title="Every how many days", description="Counted from the start date."
    )
    weekdays: Weekdays = Field((), title="Only on", description="Leave empty for any weekday.")
    business_days: bool = Field(
        False, title="Business days only", description="As the schedule's calendar has them."
    )
    times: Times = ()
    repeat: Repeating = None

    def named_days(self, frame: Frame, among: range) -> Iterable[int]:
        days: Iterable[int] = among
        if self.every > 1:
            days = among[(frame.day_zero - among.start) % self.every :: self.every]
        if self.weekdays:
            chosen = weekday_numbers(self.weekdays)
            days = (day for day in days if weekday_of(day) in chosen)
        return filter(frame.is_open, days) if self.business_days else days

    def describe_days(self) -> str:
        named = words.weekdays(weekday_numbers(self.weekdays)) if 0 < len(self.weekdays) < 7 else ""
        if self.every == 1 and not (named and self.business_days):
            return f"every {named or ('business day' if self.business_days else 'day')}"
        if self.every == 1:
            return f"every {named} (business days only)"
        limits = [named] * bool(named) + ["business days"] * self.business_days
        return words.every(self.every, "day") + (f" ({', '.join(limits)} only)" if limits else "")

    def why_never(self, frame: Frame) -> Problem:
        if self.business_days and not {*self.weekdays} & {*frame.calendar.workdays}:
            return Problem(("business_days",), "None of these days is ever a business day.")
        return Problem(
            ("every",),
            f"Counting {words.every(self.every, 'day')} from the start never reaches a chosen day.",
        )
