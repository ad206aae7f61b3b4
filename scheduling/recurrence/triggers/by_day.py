"""What the daily, weekly, monthly and yearly kinds share: choose days, then times on each."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from datetime import date
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from scheduling.recurrence import words
from scheduling.recurrence.fields import ONE_OR_MANY, TimeOfDay, as_set
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.stretches import Stretch, on_days
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.units import seconds_of
from scheduling.recurrence.windows import Repeat
from scheduling.shapes import Hint, OneOf, blame

TIMES_OR_REPEAT = OneOf("Time of day", {"At set times": ("times",), "Repeating": ("repeat",)})

Times = Annotated[
    tuple[TimeOfDay, ...],
    Field(max_length=1_440, title="At", description="One or more times of day."),
    ONE_OR_MANY,
    as_set(),
]
Repeating = Annotated[
    Repeat | None, Field(title="Repeat", description="Run again and again between two times.")
]
Shift = Annotated[
    Literal["before", "after"] | None,
    BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value),
    Field(title="On a closed day", description="Move a run whose day is not a business day."),
    Hint(labels={"before": "Run the business day before", "after": "Run the business day after"}),
]


class ByDay(Trigger):
    alternatives: ClassVar[tuple[OneOf, ...]] = (TIMES_OR_REPEAT,)

    if TYPE_CHECKING:  # each kind declares these itself, so that its form shows them last
        times: Times = ()
        repeat: Repeating = None

    @model_validator(mode="after")
    def _has_times_or_a_repeat(self) -> Self:
        if self.times and self.repeat:
            raise blame("repeat", message="Give times or a repeat, not both.")
        if not self.times and not self.repeat:
            raise blame("times", message="Give at least one time of day, or a repeat.")
        return self

    @abstractmethod
    def named_days(self, frame: Frame, among: range) -> Iterable[int]:
        """The days that the rule names, ascending."""

    @abstractmethod
    def describe_days(self) -> str: ...

    def run_days(self, frame: Frame, among: range) -> Iterable[int]:
        return self.named_days(frame, among)

    def stretches(self, frame: Frame, first: int, last: int) -> Iterator[Stretch]:
        among = frame.clock.days_over(first, last)
        if self.repeat:
            # Yesterday's window may still be open.
            days = self.run_days(frame, range(among.start - 1, among.stop))
            return self.repeat.stretches(frame.clock, days)
        return on_days(frame.clock, self.run_days(frame, among), tuple(map(seconds_of, self.times)))

    def describe(self) -> str:
        days = self.describe_days()
        if not self.repeat:
            return words.sentence_case(f"{days} {words.at_times(self.times)}")
        repeat = self.repeat.describe()
        return words.sentence_case(repeat if days == "every day" else f"{days}, {repeat}")


class Shiftable(ByDay):
    """A kind whose runs may move off closed days."""

    if TYPE_CHECKING:
        shift: Shift = None

    def run_days(self, frame: Frame, among: range) -> Iterator[int]:
        if not self.shift:
            yield from self.named_days(frame, among)
            return
        latest = None
        for named in self.named_days(frame, self._sources(frame, among)):
            day = named if frame.is_open(named) else self._neighbour(frame, named, self.shift)
            if day != latest:
                yield day
            latest = day

    def why_moved(self, frame: Frame, day: int) -> str:
        if not self.shift:
            return ""
        named = list(self.named_days(frame, self._sources(frame, range(day, day + 1))))
        if day in named:
            return ""
        closed = date.fromordinal(named[0])
        return f"Moved from {words.day_date(closed)} ({frame.calendar.why_closed(closed)})."

    def describe(self) -> str:
        moved = f", or the business day {self.shift} if closed" if self.shift else ""
        return super().describe() + moved

    def _sources(self, frame: Frame, among: range) -> range:
        """The days whose runs may land in `among`."""
        if self.shift == "after":
            return range(self._neighbour(frame, among.start, "before") + 1, among.stop)
        return range(among.start, self._neighbour(frame, among.stop - 1, "after"))

    @staticmethod
    def _neighbour(frame: Frame, day: int, side: str) -> int:
        calendar = frame.calendar
        step = calendar.next_business_day if side == "after" else calendar.previous_business_day
        return step(date.fromordinal(day)).toordinal()
