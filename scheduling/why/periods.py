"""The time that a question is about: a day, a minute or a second."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from scheduling.engine.missed import TICK
from scheduling.models import Job
from scheduling.recurrence import words
from scheduling.recurrence.clock import clock_of
from scheduling.recurrence.reading import read_date, read_instant, read_wall
from scheduling.recurrence.units import moment_of
from scheduling.shapes import Invalid
from scheduling.why.findings import written


class Period(NamedTuple):
    first: datetime
    last: datetime
    label: str
    is_day: bool = False

    @classmethod
    def read(cls, text: str, zone_name: str) -> "Period":
        """A time without an offset is read as a schedule in that zone would read it."""
        clock = clock_of(zone_name)
        with suppress(ValueError):
            day = read_wall(f"{read_date(text)}T00:00").date()  # which refuses the far future
            first, end = (moment_of(clock.day_start(day.toordinal() + n)) for n in (0, 1))
            return cls(first, end - TICK, words.day_date(day), is_day=True)
        with suppress(ValueError):
            return cls.around(read_instant(text), zone_name)
        with suppress(ValueError):
            return cls.around(moment_of(clock.fixed(read_wall(text))), zone_name)
        expected = "a day such as 2030-01-31 nor a time such as 2030-01-31T09:00"
        raise Invalid.at("at", message=f"“{text[:100]}” is neither {expected}.")

    @classmethod
    def around(cls, at: datetime, zone_name: str) -> "Period":
        first, length = at.replace(microsecond=0), timedelta(seconds=1 if at.second else 60)
        return cls(first, first + length - TICK, written(first, zone_name))


def zone_of(job: Job) -> str:
    """That of its latest plan, or else of its schedule."""
    with suppress(ValueError):
        if plan := job.plan or job.plans.order_by("pk").last():
            return plan.timing.timezone
        if job.schedule and (name := job.schedule.spec.timezone):
            return name
    return job.environment.agent_group.timezone
