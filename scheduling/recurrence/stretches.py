"""Times in bulk, so that a day of an every-second rule costs no more than a daily one's."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scheduling.recurrence.clock import Clock, Showing, Span
from scheduling.recurrence.units import DAY, time_of
from scheduling.recurrence.words import clock_time


class Stretch(NamedTuple):
    """The instants `base` + each of the ascending `offsets`, which a rule chose for `day`."""

    base: int
    offsets: Sequence[int]
    day: int
    note: str = ""

    @property
    def first(self) -> int:
        return self.base + self.offsets[0]

    @property
    def last(self) -> int:
        return self.base + self.offsets[-1]

    def within(self, first: int, last: int) -> "Stretch | None":
        base, offsets, day, note = self
        kept = offsets[bisect_left(offsets, first - base) : bisect_right(offsets, last - base)]
        return Stretch(base, kept, day, note) if kept else None

    def by_day(self, clock: Clock) -> Iterator[tuple[int, "Stretch"]]:
        """Its parts, each with the day on which it lands."""
        day = clock.day_of(self.first)
        if len(self.offsets) == 1 or day == clock.day_of(self.last):
            yield day, self
            return
        for span in clock.walk(clock.days_over(self.first, self.last)):
            part = self.within(span.base + span.start, span.base + span.stop - 1)
            if part and span.showing is not Showing.NEVER:
                yield span.day, part


def compact(seconds: Iterable[int]) -> Sequence[int]:
    """Ascending times of day; as a range if there are many at even steps."""
    times = tuple(seconds)
    if len(times) > 24:
        even = range(times[0], times[-1] + 1, times[1] - times[0])
        if len(even) == len(times) and tuple(even) == times:
            return even
    return times


def at_times(span: Span, seconds: Sequence[int], *, repeating: bool) -> Stretch | None:
    """Those of a day's times that fire in `span`: the rule for clock changes.

    A repeating rule fires whenever the clock shows its time. A fixed one fires once: at the end
    of a gap, or the second time round.
    """
    day, start, stop, base, showing = span
    if stop - start < DAY:
        seconds = seconds[bisect_left(seconds, start) : bisect_left(seconds, stop)]
    if not seconds:
        return None
    if showing is Showing.ONLY:
        return Stretch(base, seconds, day)
    if showing is (Showing.NEVER if repeating else Showing.FIRST):
        return None
    if showing is Showing.NEVER:
        skipped = clock_time(time_of(seconds[0]))
        return Stretch(base, (0,), day, f"Moved from {skipped}, which the clock change skips.")
    return Stretch(base, seconds, day)


def on_days(
    clock: Clock, days: Iterable[int], seconds: Sequence[int], *, repeating: bool = False
) -> Iterator[Stretch]:
    for span in clock.walk(days):
        if stretch := at_times(span, seconds, repeating=repeating):
            yield stretch


def at_steps(span: Span, origin: int, step: int, hours: range, day: int) -> Stretch | None:
    """The steps from the instant `origin` that come while `span` shows a time in `hours`."""
    if span.showing is Showing.NEVER:
        return None
    start = max(span.start, hours.start, origin - span.base)
    start += (origin - span.base - start) % step
    offsets = range(start, min(span.stop, hours.stop), step)
    return Stretch(span.base, offsets, day) if offsets else None
