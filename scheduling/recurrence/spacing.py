"""How close together an operation's scheduled runs may come."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from itertools import islice, pairwise
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from scheduling.recurrence import words
from scheduling.recurrence.agenda import LOOK_AHEAD, Page, Part, pages
from scheduling.recurrence.clock import clock_of
from scheduling.recurrence.timing import Timing
from scheduling.recurrence.triggers.after_end import AfterEnd
from scheduling.recurrence.units import DAY, SECOND, moment_of
from scheduling.shapes import Duration, Spec

_Entry = tuple[int, str]

# A warning is not worth a wait: the search for one gives up after this many times.
_MOST_TIMES_COMPARED = 300_000
_COST_OF_A_PART = 15


class Spacing(Spec):
    """With neither limit set, it allows anything."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "4 hours apart, at most 6 a day": {"at_least": "4h", "per_day": 6},
        "At most once a day": {"per_day": 1},
    }

    at_least: Duration | None = Field(
        None, title="At least this far apart", description="From one due time to the next."
    )
    per_day: int | None = Field(
        None, ge=1, le=DAY, title="At most this many a day", description="In the job's time zone."
    )

    def describe(self) -> str:
        parts = [f"{words.length(self.at_least)} apart"] if self.at_least else []
        if self.per_day:
            parts.append(f"at most {self.per_day:,} a day")
        return words.sentence_case(", ".join(parts) or "no limit")


class Breach(NamedTuple):
    """Two due times that come too close. An `after_end` trigger's are not known, and are None."""

    first_job: str
    second_job: str
    first_at: datetime | None
    second_at: datetime | None
    sentence: str


class Coincidence(NamedTuple):
    first_job: str
    second_job: str
    at: datetime
    sentence: str


def first_breach(rule: Spacing, timings: Mapping[str, Timing], after: datetime) -> Breach | None:
    """The earliest breach among the times of all these jobs, by name."""
    found: list[Breach] = []
    if rule.at_least:
        found += islice(_too_close(rule.at_least, timings, after), 1)
    if rule.per_day:
        for zone in sorted({timing.timezone for timing in timings.values()}):
            found += islice(_too_many(rule.per_day, zone, timings, after), 1)
    if found:
        return min(found, key=lambda breach: breach.second_at or after)
    return next(_unspaced_loops(rule.at_least, timings), None) if rule.at_least else None


def first_coincidence(timings: Mapping[str, Timing], after: datetime) -> Coincidence | None:
    """The first instant that two of these jobs share, as far as a quick look finds."""
    seen: set[tuple[Part, ...]] = set()
    work = 0
    for page in pages(timings, clock_of("UTC"), after) if len(timings) > 1 else ():
        work += _COST_OF_A_PART * len(page.parts)
        if page.parts not in seen and page.is_shared:
            seen.add(page.parts)
            work += page.size
            if pair := _closer_than(1, page):
                (at, first), (_, second) = pair
                text = f"“{first}” and “{second}” are both due on {_when(at, timings[first])}."
                return Coincidence(first, second, moment_of(at), text)
        if work > _MOST_TIMES_COMPARED:
            break
    return None


def _closer_than(seconds: int, page: Page) -> tuple[_Entry, _Entry] | None:
    if seconds == 1 and not page.is_shared:  # one job's times are whole seconds apart
        return None
    return next(((a, b) for a, b in pairwise(page.entries()) if b[0] - a[0] < seconds), None)


def _too_close(gap: timedelta, timings: Mapping[str, Timing], after: datetime) -> Iterator[Breach]:
    seconds, previous = gap // SECOND, None
    seen: set[tuple[Part, ...]] = set()
    demand = f"Runs must be at least {words.length(gap)} apart"
    for page in pages(timings, clock_of("UTC"), after, LOOK_AHEAD + seconds):
        if previous and page.first[0] - previous[0] < seconds:
            yield _breach(demand, previous, page.first, timings)
        if page.parts not in seen and (pair := _closer_than(seconds, page)):
            yield _breach(demand, *pair, timings)
        seen.add(page.parts)
        previous = page.last


def _too_many(
    most: int, zone: str, timings: Mapping[str, Timing], after: datetime
) -> Iterator[Breach]:
    """Runs of the jobs in `zone` whose day there holds too many runs, of any of the jobs."""
    seen: set[tuple[Part, ...]] = set()
    for page in pages(timings, clock_of(zone), after):
        concerned = any(timings[part.job].timezone == zone for part in page.parts)
        if concerned and page.size > most and page.parts not in seen:
            seen.add(page.parts)
            entries = list(islice(page.entries(), most + 1))
            if len(entries) > most:
                demand = f"At most {words.counted(most, 'run')} a day may be due"
                count = f", which makes {most + 1:,} in one day in {zone}"
                yield _breach(demand, entries[most - 1], entries[most], timings, count)


def _unspaced_loops(gap: timedelta, timings: Mapping[str, Timing]) -> Iterator[Breach]:
    for job, timing in timings.items():
        for trigger in timing.triggers:
            if not isinstance(trigger, AfterEnd):
                continue
            if trigger.copies > 1:
                fault = f"runs {trigger.copies} copies side by side"
            elif trigger.delay < gap:
                fault = f"runs again {words.length(trigger.delay)} after each run ends"
            else:
                continue
            text = f"Runs must be at least {words.length(gap)} apart, but “{job}” {fault}."
            yield Breach(job, job, None, None, text)


def _breach(
    demand: str, first: _Entry, second: _Entry, timings: Mapping[str, Timing], remark: str = ""
) -> Breach:
    (first_at, first_job), (second_at, second_job) = first, second
    then = "again" if first_job == second_job else f"“{second_job}”"
    text = (
        f"{demand}, but “{first_job}” is due on {_when(first_at, timings[first_job])}"
        f" and {then} on {_when(second_at, timings[second_job])}{remark}."
    )
    return Breach(first_job, second_job, moment_of(first_at), moment_of(second_at), text)


def _when(instant: int, timing: Timing) -> str:
    local = moment_of(instant).astimezone(clock_of(timing.timezone).zone)
    return f"{words.DAY_NAMES[local.weekday()]} {words.date_time(local)} ({timing.timezone})"
