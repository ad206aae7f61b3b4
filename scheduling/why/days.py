"""Why a schedule has no time on some day: its dates, or its calendar."""

from datetime import date, datetime

from scheduling.engine.missed import TICK
from scheduling.recurrence import Calendar, Timing, words
from scheduling.recurrence.clock import clock_of
from scheduling.recurrence.units import moment_of
from scheduling.why.findings import Finding, written


def outside_dates(timing: Timing, first: datetime, last: datetime) -> Finding | None:
    if (start := timing.start_instant) and last < start:
        text = f"The schedule starts at {written(start, timing.timezone)}."
        fix = "Wait until then, or give the schedule an earlier start."
        return Finding("before_start", "problem", "Before its start date", text, fix)
    if Timing.take(timing, skip_closed_days=False).next_allowed(first) is None:
        ends = [f"its last day was {words.day_date(timing.end_date)}"] if timing.end_date else []
        ends += [f"it expired on {words.date_time(timing.expires_at)}"] if timing.expires_at else []
        text = f"The schedule is over: {words.listed(ends)}."
        fix = "Give the schedule a later end, or none."
        return Finding("after_end", "problem", "After its end date", text, fix)
    return None


def closed_day(timing: Timing, day: date) -> Finding | None:
    """Only if the calendar is to blame: had the day been open, the job would have been due."""
    if (cause := timing.calendar.why_closed(day)) is None:
        return None
    calendar = Calendar.take(
        timing.calendar, open_days=tuple(sorted((*timing.calendar.open_days, day)))
    )
    usual, opened = Timing.take(timing), Timing.take(timing, calendar=calendar)
    by_event = timing.skip_closed_days and not timing.foreseeable
    if not by_event and _first_on(opened, day) in (None, _first_on(usual, day)):
        return None
    is_holiday = cause not in words.DAY_NAMES
    kind = f"a holiday in its calendar: {cause}" if is_holiday else f"a {cause}, a closed day"
    text = f"{words.day_date(day)} is {kind}. The schedule keeps to business days."
    fix = "To run on such a day, add it to the calendar's extra open dates."
    title = f"Holiday: {cause}" if is_holiday else "Not a business day"
    return Finding("holiday" if is_holiday else "closed_day", "problem", title, text, fix)


def _first_on(timing: Timing, day: date) -> datetime | None:
    midnight = moment_of(clock_of(timing.timezone).day_start(day.toordinal()))
    at = timing.next_after(midnight - TICK)
    return at if at and timing.local_date(at) == day else None
