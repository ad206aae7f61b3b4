"""What stands beside a job's form: when it would run, and advice on it."""

from contextlib import suppress
from typing import Any

from console.pages import outlook
from console.pages.editing import Preview
from scheduling.actions.references import find
from scheduling.engine.places import Place, Places
from scheduling.models import Environment, Operation, Project
from scheduling.recurrence import Interval, Recurrence
from scheduling.shapes import Invalid
from scheduling.specs.chain import Chain
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.placement import Placement

_TEMPLATE = "jobs/draft.html"


def with_new_schedule(project: Project | None) -> Preview:
    schedule = outlook.preview(project)

    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        found = schedule.facts(draft)
        undecided = "outlook" in found and "starting_deadline" not in draft
        return found | {"suggests_waiting": undecided and should_wait(found["outlook"].timing)}

    return Preview(_TEMPLATE, facts)


def within(project: Project) -> Preview:
    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if "after" in draft and not draft.get("schedule"):
            with suppress(Invalid):
                found["chain"] = Chain.parse(draft["after"])
        with suppress(Invalid):  # the menus may still be blank
            schedule = find(project.schedules.all(), draft.get("schedule", ""))
            found["outlook"] = outlook.Outlook.of_saved(schedule)
            operation = find(project.operations.all(), draft.get("operation", ""))
            found["outlook"] = outlook.Outlook.of_saved(schedule, _place_of(draft, operation))
            undecided = "starting_deadline" not in draft
            found["suggests_waiting"] = undecided and should_wait(schedule.spec, operation)
        return found

    return Preview(_TEMPLATE, facts)


def _place_of(draft: dict[str, Any], operation: Operation) -> Place:
    environment = find(Environment.objects.all(), draft.get("environment", DEFAULT_ENVIRONMENT))
    wish = Placement.parse({key: draft.get(key) for key in Placement.model_fields})
    usual = Place(environment.agent_group_id)
    return Places().choose(wish.to_json(), operation.spec.column(), usual)


def should_wait(recurrence: Recurrence, operation: Operation | None = None) -> bool:
    """Whether a job with no deadline of its own would skip the steps of an interval."""
    if operation and (operation.spec.overlap != "forbid" or operation.spec.starting_deadline):
        return False
    return any(isinstance(trigger, Interval) for trigger in recurrence.triggers)
