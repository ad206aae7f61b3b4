from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html

from console.paths import path_to
from console.switches import Hold, Switches
from console.zones import ZoneInForce
from scheduling.engine.followers import describe_waits
from scheduling.engine.replan import Terms
from scheduling.models import Calendar, Definition, Job, Schedule
from scheduling.recurrence import countries, markets, subdivisions
from scheduling.releases.waiting import has_undeployed_changes

register = template.Library()
register.filter(has_undeployed_changes)
register.filter(path_to)


@register.filter
def url_of(thing: Definition, action: str = "") -> str:
    """Routes are named for a scope, as `job` and `job-edit` are."""
    return path_to(f"{thing.scope}-{action}" if action else thing.scope, thing.pk)


@register.filter
def link(thing: Definition | None) -> str:
    """History outlives definitions, and then shows their names alone."""
    if not thing:
        return format_html('<span class="muted">{}</span>', "—")
    if thing.deleted_at:
        return format_html('<span class="muted" title="{0} (deleted)">{0} (deleted)</span>', thing)
    return format_html('<a href="{0}" title="{1}">{1}</a>', url_of(thing), thing)


@register.filter
def holds(thing: Definition, switches: Switches) -> list[Hold]:
    return switches.holding(thing)


@register.filter
def found_in(thing: Definition, by_id: Mapping[int, Any]) -> Any:
    return by_id.get(thing.pk)


@register.filter
def in_words(thing: Job | Schedule) -> str:
    """A row that the scheduler set aside must not take a list down."""
    try:
        if isinstance(thing, Schedule):
            return thing.spec.describe()
        times = thing.timing if thing.plan else Terms.of_schedule(thing.schedule).recurrence
        parts = [times.describe()] if times.triggers else []
        return ". ".join([*parts, thing.chain.describe()] if thing.chain else parts)
    except ValueError:
        return "Cannot be read"


@register.filter
def zone_of(job: Job) -> ZoneInForce | None:
    return ZoneInForce.of_job(job)


@register.filter
def holiday_sources(calendar: Calendar) -> str:
    spec, sources = calendar.spec, []
    if spec.country:
        region = f" ({subdivisions(spec.country)[spec.subdivision]})" if spec.subdivision else ""
        sources.append(countries()[spec.country] + region)
    if spec.market:
        sources.append(markets()[spec.market])
    return ", ".join(sources) or "No country or market"


@register.filter
def waits(job: Job) -> list[str]:
    return describe_waits(job) if job.chained else []
