"""Hours of the day, and repeats inside them."""

from collections.abc import Iterable, Iterator
from datetime import time, timedelta
from itertools import chain, pairwise
from typing import Annotated

from pydantic import AfterValidator, Field

from scheduling.recurrence import words
from scheduling.recurrence.clock import Clock
from scheduling.recurrence.fields import TimeOfDay
from scheduling.recurrence.stretches import Stretch, at_steps
from scheduling.recurrence.units import DAY, SECOND, seconds_of
from scheduling.shapes import Duration, Spec

_MIDNIGHT, _END_OF_DAY = time(0), time(23, 59, 59)

Opening = Annotated[
    TimeOfDay, Field(alias="from", title="From", description="The first time of day allowed.")
]
Closing = Annotated[
    TimeOfDay,
    Field(
        title="Until",
        description="The last time of day allowed. Earlier than “From” means the next morning.",
    ),
]


def _hours(opening: time, closing: time) -> tuple[range, range]:
    """The times inside a window: those on its own day, and those on the morning after."""
    start, stop = seconds_of(opening), seconds_of(closing) + 1
    return (range(start, stop), range(0)) if start < stop else (range(start, DAY), range(stop))


def _wording(opening: time, closing: time) -> str:
    all_day = (opening, closing) == (_MIDNIGHT, _END_OF_DAY)
    return "" if all_day else f" {words.from_to(opening, closing)}"


def _within_a_day(step: timedelta) -> timedelta:
    if step > timedelta(days=1):
        raise ValueError("A repeat starts again each day, so it is at most 24h. Use an interval.")
    return step


class Window(Spec):
    """Both ends are included."""

    from_: Opening = _MIDNIGHT
    until: Closing = _END_OF_DAY

    def hours(self) -> tuple[range, range]:
        return _hours(self.from_, self.until)

    def qualify(self, phrase: str) -> str:
        return phrase + _wording(self.from_, self.until)


class Repeat(Spec):
    """Steps of elapsed time from each day's opening, while the clock is inside the window."""

    every: Annotated[Duration, AfterValidator(_within_a_day)] = Field(
        title="Every", description="The time between runs, such as 10m or 2h."
    )
    from_: Opening = _MIDNIGHT
    until: Closing = _END_OF_DAY

    def describe(self) -> str:
        return words.every_length(self.every) + _wording(self.from_, self.until)

    def stretches(self, clock: Clock, days: Iterable[int]) -> Iterator[Stretch]:
        step = self.every // SECOND
        same_day, morning_after = _hours(self.from_, self.until)
        openings: dict[int, int] = {}

        def days_touched() -> Iterator[int]:
            # One day ahead: a morning that ends one window may be the day of the next.
            for day, following in pairwise(chain(days, [0])):
                openings[day] = clock.instants(day, same_day.start)[0]
                yield day
                if morning_after and following != day + 1:
                    yield day + 1

        for span in clock.walk(days_touched()):
            for day, hours in ((span.day - 1, morning_after), (span.day, same_day)):
                if day in openings and (part := at_steps(span, openings[day], step, hours, day)):
                    yield part
