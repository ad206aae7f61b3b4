"""A schedule in words and its next times, from the functions that the scheduler uses."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from django.utils import timezone

from console.forms.slots import humanise
from console.pages.editing import Preview
from scheduling import clock
from scheduling.actions.schedules import Drafts
from scheduling.engine.replan import Terms
from scheduling.models import Project, Schedule
from scheduling.recurrence import Occurrence, Timing
from scheduling.shapes import Invalid, Problem
from scheduling.specs import ScheduleSpec

_TIMES_SHOWN = 10
_ABOUT_TIMES = ScheduleSpec.model_fields.keys() - {"name", "description"}


@dataclass(frozen=True)
class Outlook:
    timing: Timing
    occurrences: list[Occurrence]
    exhausted: bool
    # Blank when it is the schedule's own.
    viewer_zone: str

    @classmethod
    def of(cls, timing: Timing, now: datetime) -> "Outlook":
        found = list(islice(timing.occurrences(now), _TIMES_SHOWN + 1))
        zone = timezone.get_current_timezone_name()
        exhausted = len(found) <= _TIMES_SHOWN
        return cls(timing, found[:_TIMES_SHOWN], exhausted, "" if zone == timing.timezone else zone)

    @classmethod
    def of_saved(cls, schedule: Schedule) -> "Outlook":
        now = clock.now()
        return cls.of(Drafts(schedule.project, now).timing(Terms.of_schedule(schedule)), now)


def preview(project: Project | None, saved: Schedule | None = None) -> Preview:
    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        # Whatever else the form holds may still be blank or wrong.
        data = {key: value for key, value in draft.items() if key in _ABOUT_TIMES}
        now = clock.now()
        drafts = Drafts(project, now)
        try:
            terms = drafts.terms(ScheduleSpec.parse({**data, "name": "Preview"}), saved)
        except Invalid as error:
            return {"obstacles": [_named(problem) for problem in error.problems]}
        return {"outlook": Outlook.of(drafts.timing(terms), now)}

    return Preview("schedules/preview.html", facts)


def _named(problem: Problem) -> str:
    """Away from its field, a message needs the field's name."""
    keys = [part for part in problem.path if isinstance(part, str)]
    return f"{humanise(keys[-1])}: {problem.message}" if keys else problem.message
