from collections.abc import Mapping
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

from console.switches import Hold, Switches
from scheduling.models import Definition, Job, Schedule
from scheduling.recurrence import Timing
from scheduling.specs import ScheduleSpec

register = template.Library()


@register.filter
def url_of(thing: Definition, action: str = "") -> str:
    """Routes are named for a scope, as `job` and `job-edit` are."""
    return reverse(f"{thing.scope}-{action}" if action else str(thing.scope), args=[thing.pk])


@register.filter
def link(thing: Definition | None) -> str:
    """History outlives definitions, and then shows their names alone."""
    if not thing:
        return format_html('<span class="muted">{}</span>', "—")
    if thing.deleted_at:
        return format_html('<span class="muted" title="{0} (deleted)">{0} (deleted)</span>', thing)
    return format_html('<a href="{0}" title="{1}">{1}</a>', url_of(thing), thing)


@register.inclusion_tag("components/toggle.html", takes_context=True)
def toggle(context: template.Context, thing: Definition) -> dict[str, Any]:
    return {"thing": thing, "pause": context["switches"].own(thing)}


@register.filter
def holds(thing: Definition, switches: Switches) -> list[Hold]:
    return switches.holding(thing)


@register.filter
def found_in(thing: Definition, by_id: Mapping[int, Any]) -> Any:
    return by_id.get(thing.pk)


@register.filter
def when(thing: Job | Schedule) -> dict[str, str]:
    """Its `words` and `zone`. A row that the scheduler set aside must not take a list down."""
    try:
        recurrence = _in_force(thing)
    except ValueError:
        return {"words": "Cannot be read", "zone": ""}
    return {"words": recurrence.describe(), "zone": recurrence.timezone or "The agent group's"}


def _in_force(thing: Job | Schedule) -> Timing | ScheduleSpec:
    if isinstance(thing, Schedule):
        return thing.spec
    return thing.plan.timing if thing.plan else thing.schedule.spec
