"""What stands beside a job's form: when it would run, and advice on it."""

from typing import Any

from console.pages import outlook
from console.pages.editing import Preview
from scheduling.models import Project
from scheduling.recurrence import Interval, Recurrence

_TEMPLATE = "jobs/draft.html"


def with_new_schedule() -> Preview:
    schedule = outlook.preview(None)

    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        found = schedule.facts(draft)
        skips = "outlook" in found and not draft.get("starting_deadline")
        return found | {"suggests_waiting": skips and is_interval(found["outlook"].timing)}

    return Preview(_TEMPLATE, facts)


def within(project: Project) -> Preview:
    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        schedules = {each.name: each for each in project.schedules.select_related("calendar")}
        if not (schedule := schedules.get(draft.get("schedule", ""))):
            return {}
        skips = not draft.get("starting_deadline")
        return {
            "outlook": outlook.Outlook.of_saved(schedule),
            "suggests_waiting": skips and is_interval(schedule.spec),
        }

    return Preview(_TEMPLATE, facts)


def is_interval(recurrence: Recurrence) -> bool:
    return any(isinstance(trigger, Interval) for trigger in recurrence.triggers)
