"""One trigger's times between two instants, found with bounded work."""

from collections.abc import Iterator

from scheduling.recurrence.frame import Frame
from scheduling.recurrence.stretches import Stretch
from scheduling.recurrence.triggers.base import Trigger


def search(
    trigger: Trigger, frame: Frame, first: int, last: int, *, open_days_only: bool
) -> Iterator[Stretch]:
    """Ends early when the trigger has no time up to its horizon."""
    found = True
    while found and first <= last:
        found, stop = False, min(last, trigger.horizon(frame, first))
        stretches = trigger.stretches(frame, first, stop)
        for stretch in _on_open_days(stretches, frame, stop) if open_days_only else stretches:
            if part := stretch.within(first, stop):
                found = True
                yield part
            elif stretch.first > stop:
                break
        first = stop + 1


def _on_open_days(stretches: Iterator[Stretch], frame: Frame, last: int) -> Iterator[Stretch]:
    for stretch in stretches:
        if stretch.first > last:
            return
        yield from (part for day, part in stretch.by_day(frame.clock) if frame.is_open(day))
