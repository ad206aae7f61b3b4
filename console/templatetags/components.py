from collections.abc import ItemsView, Mapping, Sequence
from functools import cache
from typing import Any

from django import template
from django.utils.html import format_html
from heroicons.templatetags.heroicons import heroicon_micro

from console.forms import SpecForm
from scheduling.models import RunState
from scheduling.recurrence import zone_names
from scheduling.recurrence.words import DAY_NAMES, MONTH_NAMES

register = template.Library()

_STATE_LOOKS = {
    RunState.WAITING: ("quiet", "clock"),
    RunState.RUNNING: ("busy", "arrow-path"),
    RunState.SUCCEEDED: ("good", "check-circle"),
    RunState.FAILED: ("bad", "x-circle"),
    RunState.TIMED_OUT: ("bad", "exclamation-triangle"),
    RunState.CANCELLED: ("quiet", "stop-circle"),
    RunState.LOST: ("bad", "question-mark-circle"),
    RunState.SKIPPED: ("warn", "forward"),
    RunState.MISSED: ("warn", "exclamation-circle"),
}


@register.simple_tag
def icon(name: str) -> str:
    return _drawn(name)


@cache
def _drawn(name: str) -> str:
    return heroicon_micro(name, **{"class": "icon", "aria-hidden": "true"})  # type: ignore[arg-type]


@register.simple_tag
def badge(text: str, tone: str, symbol: str) -> str:
    return format_html('<span class="badge tone-{}">{}{}</span>', tone, icon(symbol), text)


@register.filter
@cache
def state_badge(state: str) -> str:
    return badge(RunState(state).label, *_STATE_LOOKS[RunState(state)])


@register.filter
def state_tone(state: str) -> str:
    return _STATE_LOOKS[RunState(state)][0]


@register.filter
def abbreviated(label: str) -> str:
    """So that a week, or half a year, fits on one line."""
    return label[:3] if label in DAY_NAMES or label in MONTH_NAMES.values() else label


@register.filter
def pairs(mapping: Mapping[Any, Any]) -> ItemsView[Any, Any]:
    """`mapping.items` would find a user's thing that happens to be named "items"."""
    return mapping.items()


@register.filter
def suggestions(form: SpecForm[Any]) -> dict[str, Sequence[str]]:
    return {
        **{f"suggested-{name}": values for name, values in form.suggested.items()},
        "timezones": zone_names(),
    }
