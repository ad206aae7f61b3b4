"""The part of a job that is deployed: when it runs, and what it asks for."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from scheduling.engine.replan import Terms
from scheduling.models import Calendar, Job, Plan, Schedule
from scheduling.recurrence import Recurrence, Timing
from scheduling.shapes import stored
from scheduling.specs import ScheduleSpec


@dataclass(frozen=True)
class Setup:
    """Equal ones run alike. A calendar's days and the zone's override are no part of it."""

    schedule_id: int | None
    # A `Recurrence` as JSON. Blank if it cannot be read, so that one bad row takes no page down.
    recurrence: str
    timezone: str
    calendar_id: int | None
    anchor: datetime | None
    request: str

    @classmethod
    def saved(cls, job: Job, schedule: Schedule | None) -> "Setup":
        if schedule is None:
            never = Terms.of_schedule(None).recurrence.to_json()
            return cls(None, never, "", None, None, job.definition)
        recurrence, zone = _read_schedule(schedule.definition)
        links = schedule.calendar_id, schedule.anchor
        return cls(schedule.pk, recurrence, zone, *links, job.definition)

    @classmethod
    def of_plan(cls, plan: Plan) -> "Setup":
        recurrence, anchor = _read_timing(plan.timing_json)
        zone = plan.schedule_timezone
        return cls(plan.schedule_id, recurrence, zone, plan.calendar_id, anchor, plan.request)

    @classmethod
    def in_force(cls, job: Job) -> "Setup | None":
        """Needs `plan`."""
        return cls.of_plan(job.plan) if job.plan else None


@dataclass
class TermsOf:
    """Gives the same `Terms` for the same times, so that replanning works them out once."""

    calendars: dict[int, Calendar]
    _made: dict[tuple[object, ...], Terms] = field(default_factory=dict)

    def __call__(self, setup: Setup) -> Terms:
        key = setup.schedule_id, setup.recurrence, setup.timezone, setup.calendar_id, setup.anchor
        if key not in self._made:
            self._made[key] = Terms(
                setup.schedule_id,
                stored(Recurrence, setup.recurrence),
                setup.timezone,
                self.calendars[setup.calendar_id] if setup.calendar_id else None,
                setup.anchor,
            )
        return self._made[key]


@lru_cache(maxsize=2_048)
def _read_schedule(definition: str) -> tuple[str, str]:
    try:
        spec = stored(ScheduleSpec, definition)
    except ValueError:
        return "", ""
    return Recurrence.take(spec).to_json(), spec.timezone or ""


@lru_cache(maxsize=2_048)
def _read_timing(timing_json: str) -> tuple[str, datetime | None]:
    try:
        timing = stored(Timing, timing_json)
    except ValueError:
        return "", None
    return Recurrence.take(timing).to_json(), timing.anchor
