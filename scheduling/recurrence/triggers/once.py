from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from scheduling.recurrence import words
from scheduling.recurrence.fields import WallTime
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.stretches import Stretch, on_days
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.units import seconds_of


class Once(Trigger):
    """At one date and time."""

    label = "Once"
    presets = {}

    kind: Literal["once"]
    at: WallTime = Field(title="At", description="A date and time in the schedule's time zone.")

    def stretches(self, frame: Frame, first: int, last: int) -> Iterator[Stretch]:
        return on_days(frame.clock, [self.at.toordinal()], (seconds_of(self.at),))

    def begins(self, frame: Frame) -> int:
        return frame.clock.fixed(self.at)

    def describe(self) -> str:
        return f"Once, on {words.date_time(self.at)}"
