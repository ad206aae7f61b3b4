from datetime import date
from typing import NamedTuple

from scheduling.recurrence.calendars import Calendar
from scheduling.recurrence.clock import Clock


class Frame(NamedTuple):
    """What a trigger needs to know of its schedule."""

    clock: Clock
    calendar: Calendar
    anchor: int
    """The instant from which an interval with no start of its own counts."""
    start: int | None
    start_day: int | None

    @property
    def day_zero(self) -> int:
        """The day from which "every N" counts."""
        return self.start_day or self.clock.day_of(self.anchor)

    @property
    def origin(self) -> int:
        """When the schedule comes into force."""
        return self.anchor if self.start is None else max(self.anchor, self.start)

    def is_open(self, day: int) -> bool:
        return self.calendar.is_business_day(date.fromordinal(day))
