"""A schedule in words and its next times, from the functions that the scheduler uses."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from django.utils import timezone

from console.pages.editing import Preview, obstacles
from console.zones import ZoneInForce, Zones
from scheduling import clock
from scheduling.actions.schedules import Drafts
from scheduling.engine.places import Place
from scheduling.engine.replan import Terms
from scheduling.models import Job, Project, Schedule
from scheduling.recurrence import Occurrence, Timing
from scheduling.shapes import Invalid
from scheduling.specs import ScheduleSpec

_TIMES_SHOWN = 10
_JOBS_SHOWN = 50
_ABOUT_TIMES = ScheduleSpec.model_fields.keys() - {"name", "description"}


@dataclass(frozen=True)
class Outlook:
    timing: Timing
    zone: ZoneInForce
    occurrences: list[Occurrence]
    exhausted: bool

    @classmethod
    def of(cls, terms: Terms, zones: Zones, now: datetime) -> "Outlook":
        timing = zones.timing(terms)
        found = list(islice(timing.occurrences(now), _TIMES_SHOWN + 1))
        return cls(timing, zones.of(terms), found[:_TIMES_SHOWN], len(found) <= _TIMES_SHOWN)

    @classmethod
    def of_saved(cls, schedule: Schedule, place: Place | None = None) -> "Outlook":
        return cls.of(Terms.of_schedule(schedule), Zones(place), clock.now())

    @property
    def viewer_zone(self) -> str:
        """Blank when it is the schedule's own."""
        zone = timezone.get_current_timezone_name()
        return "" if zone == self.zone.name else zone

    @property
    def finished(self) -> bool:
        return self.timing.foreseeable and not self.occurrences


class Effect(NamedTuple):
    """What saving a schedule would do to one of its jobs."""

    job: Job
    timing: Timing
    next_due_at: datetime | None


def preview(project: Project | None, saved: Schedule | None = None) -> Preview:
    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        now = clock.now()
        try:
            terms = draft_terms(draft, project, saved, now)
        except Invalid as error:
            return obstacles(error)
        zones = Zones()
        effects = _effects(saved, terms, zones, now) if saved else {}
        return {"outlook": Outlook.of(terms, zones, now), **effects}

    return Preview("schedules/draft.html", facts)


def draft_terms(
    draft: dict[str, Any], project: Project | None, saved: Schedule | None, now: datetime
) -> Terms:
    # Whatever else the form holds may still be blank or wrong.
    data = {key: value for key, value in draft.items() if key in _ABOUT_TIMES}
    return Drafts(project, now).terms(ScheduleSpec.parse({**data, "name": "Preview"}), saved)


def _effects(saved: Schedule, terms: Terms, zones: Zones, now: datetime) -> dict[str, Any]:
    jobs = saved.jobs.filter(environment__deploys_on_save=True).order_by("name")
    effects = []
    for job in jobs.select_related("plan", "environment")[:_JOBS_SHOWN]:
        timing = zones.timing(terms, job)
        effects.append(Effect(job, timing, timing.next_after(max(now, job.last_due_at or now))))
    count = jobs.count()
    return {"effects": effects, "affected": count, "unlisted": count - len(effects)}
