"""A schedule with its zone and calendar: the one source of times for previews and the scheduler."""

import heapq
from collections.abc import Iterator
from datetime import date, datetime
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pydantic import Field

from scheduling.recurrence import words
from scheduling.recurrence.calendars import Calendar
from scheduling.recurrence.clock import Clock, Showing, clock_of
from scheduling.recurrence.fields import Instant
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.recurrence import Recurrence
from scheduling.recurrence.search import search
from scheduling.recurrence.stretches import Stretch
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.units import (
    DAY,
    EARLIEST,
    LATEST,
    instant_from,
    instant_of,
    moment_of,
)
from scheduling.recurrence.zones import Zone
from scheduling.shapes import Invalid, Problem

_Firing = tuple[int, Trigger, Stretch]
_ALWAYS_CLOSED = "This never fires: it falls only on closed days, and the schedule skips those."


class Occurrence(NamedTuple):
    at: datetime
    notes: tuple[str, ...] = ()


class Timing(Recurrence):
    """Takes aware datetimes and returns them in UTC."""

    timezone: Zone = Field(title="Time zone", description="Times and dates are read in it.")
    calendar: Calendar = Field(
        Calendar(), title="Calendar", description="Says which days are business days."
    )
    anchor: Instant | None = Field(
        None, title="In force since", description="What counts when no start is given."
    )

    def times(self, after: datetime) -> Iterator[datetime]:
        firings = self._firings(self.frame(after), instant_of(after) + 1)
        return (moment_of(instant) for instant, _ in groupby(firings, itemgetter(0)))

    def occurrences(self, after: datetime) -> Iterator[Occurrence]:
        frame = self.frame(after)
        firings = self._firings(frame, instant_of(after) + 1)
        return (
            Occurrence(moment_of(instant), _notes(frame, instant, causes))
            for instant, causes in groupby(firings, itemgetter(0))
        )

    def next_after(self, after: datetime) -> datetime | None:
        for instant, _, _ in self._firings(self.frame(after), instant_of(after) + 1):
            return moment_of(instant)
        return None

    def latest_until(self, after: datetime, until: datetime) -> datetime | None:
        """The last time later than `after` and no later than `until`."""
        frame, first = self.frame(after), instant_of(after) + 1
        last, reach = min(instant_of(until), self._end(frame.clock)), DAY
        # Looks back in growing steps, so the cost does not depend on how long ago `after` was.
        while last >= first:
            start = max(first, last - reach)
            streams = self.stretches(frame, start, last)
            if ends := [stretch.last for stream in streams for stretch in stream]:
                return moment_of(max(ends))
            last, reach = start - 1, reach * 4
        return None

    def allows(self, instant: datetime) -> bool:
        """Whether the bounds and the calendar let a run be due then."""
        whole = moment_of(instant_of(instant))
        return self.next_allowed(whole) == whole

    def next_allowed(self, instant: datetime) -> datetime | None:
        """The first allowed instant at or after `instant`. None once the schedule has ended."""
        clock, given = clock_of(self.timezone), instant_of(instant)
        start = self._start(clock)
        at = given if start is None else max(given, start)
        if self.skip_closed_days:
            day = date.fromordinal(clock.day_of(at))
            if not self.calendar.is_business_day(day):
                midnights = clock.instants(self.calendar.next_business_day(day).toordinal(), 0)
                at = next(midnight for midnight in midnights if midnight > at)
        if at > self._end(clock):
            return None
        return moment_of(at).replace(microsecond=instant.microsecond if at == given else 0)

    @property
    def start_instant(self) -> datetime | None:
        start = self._start(clock_of(self.timezone))
        return None if start is None else moment_of(start)

    def local_date(self, instant: datetime) -> date:
        return date.fromordinal(clock_of(self.timezone).day_of(instant_of(instant)))

    def wall_to_utc(self, wall: datetime) -> datetime:
        """A time in a gap is the gap's end; a repeated time is the second."""
        if wall.tzinfo is not None:
            raise ValueError(f"{wall} already has a time zone.")
        return moment_of(clock_of(self.timezone).fixed(wall))

    def check(self, now: datetime) -> None:
        """Raises `Invalid` if a trigger can never fire. Having ended is not a fault."""
        frame, present = self.frame(now), instant_of(now)
        if frame.start is not None and frame.start > self._end(frame.clock):
            by_time = self.expires_at and frame.clock.fixed(self.expires_at) < frame.start
            field = "expires_at" if by_time else "end_date" if self.end_date else "start_date"
            raise Invalid.at(field, message="The schedule would end before it starts.")
        for index, trigger in enumerate(self.triggers):
            if trigger.foreseeable and (problem := self._fault(trigger, frame, present)):
                raise Invalid.at("triggers", index, *problem.path, message=problem.message)

    def frame(self, now: datetime) -> Frame:
        """What the triggers count from. `now` stands in for a missing anchor."""
        clock, starts = clock_of(self.timezone), self.start_date or self.starts_at
        return Frame(
            clock,
            self.calendar,
            instant_from(self.anchor or now),
            self._start(clock) if starts else None,
            starts.toordinal() if starts else None,
        )

    def stretches(self, frame: Frame, first: int, last: int = LATEST) -> list[Iterator[Stretch]]:
        """For each trigger, its times from `first` to `last` that the schedule allows."""
        first = max(first, EARLIEST if frame.start is None else frame.start)
        last, skips = min(last, self._end(frame.clock)), self.skip_closed_days
        return [search(each, frame, first, last, open_days_only=skips) for each in self.triggers]

    def _firings(self, frame: Frame, first: int) -> Iterator[_Firing]:
        """In order. An instant comes once for each thing that causes it."""
        streams = self.stretches(frame, first)
        if len(streams) == 1:
            return _one_by_one(self.triggers[0], streams[0])
        return heapq.merge(*map(_one_by_one, self.triggers, streams), key=itemgetter(0))

    def _start(self, clock: Clock) -> int | None:
        by_date = clock.day_start(self.start_date.toordinal()) if self.start_date else None
        if self.starts_at is None:
            return by_date
        by_time = clock.fixed(self.starts_at)
        return by_time if by_date is None else max(by_date, by_time)

    def _end(self, clock: Clock) -> int:
        end = LATEST
        if self.end_date:
            end = min(end, clock.day_start(self.end_date.toordinal() + 1) - 1)
        return min(end, clock.fixed(self.expires_at)) if self.expires_at else end

    def _fault(self, trigger: Trigger, frame: Frame, now: int) -> Problem | None:
        begins = trigger.begins(frame)
        first = max(now, frame.origin) if begins is None else begins
        if not any(search(trigger, frame, first, LATEST, open_days_only=False)):
            return trigger.why_never(frame)
        if self.skip_closed_days and not any(
            search(trigger, frame, first, LATEST, open_days_only=True)
        ):
            return Problem((), _ALWAYS_CLOSED)
        return None


def _one_by_one(trigger: Trigger, stretches: Iterator[Stretch]) -> Iterator[_Firing]:
    for stretch in stretches:
        for offset in stretch.offsets:
            yield stretch.base + offset, trigger, stretch


def _notes(frame: Frame, instant: int, causes: Iterator[_Firing]) -> tuple[str, ...]:
    notes = []
    for _, trigger, stretch in causes:
        notes += [trigger.why_moved(frame, stretch.day), stretch.note]
    if (showing := frame.clock.showing(instant)) is not Showing.ONLY:
        wall = words.clock_time(moment_of(instant).astimezone(frame.clock.zone))
        which = "first" if showing is Showing.FIRST else "second"
        notes.append(f"The clock shows {wall} twice that day; this is the {which} time.")
    return tuple(dict.fromkeys(filter(None, notes)))
