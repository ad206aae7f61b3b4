"""A definition's toggle and menu. Most rows have both, and templates are slow at drawing them."""

from collections.abc import Iterator
from functools import cache

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst

from console.paths import path_to
from console.templatetags.access import allowed, offers
from console.templatetags.components import icon
from console.templatetags.definitions import url_of
from scheduling.models import Definition, Scope

register = template.Library()

_RUNNABLE = (Scope.OPERATION, Scope.JOB)
_WITH_HISTORY = (Scope.PROJECT, *_RUNNABLE)

_LINK = '<a class="nav-item" href="{}">{}</a>'
_DOWNLOAD = '<a class="nav-item" href="{}" download>{}</a>'
_BUTTON = '<button class="nav-item" hx-post="{}">{}</button>'
_BUTTON_ONCE = '<button class="nav-item" hx-post="{}" hx-sync="this:drop">{}</button>'
_DANGER = '<button class="nav-item danger" hx-post="{}">{}</button>'


@register.simple_tag(takes_context=True)
def toggle(context: template.Context, thing: Definition) -> str:
    pause = context["switches"].own(thing)
    action = SafeString("disabled")
    if offers(thing, "toggle"):
        url = f"{url_of(thing, 'toggle')}?to={'on' if pause else 'off'}"
        action = format_html('hx-post="{}" hx-sync="this:drop"', url)
    return format_html(
        '<button class="switch" role="switch" id="toggle-{}" aria-checked="{}" aria-label="{}" '
        'title="{}" {}><span aria-hidden="true">{}</span></button>',
        f"{thing.scope}-{thing.pk}",
        "false" if pause else "true",
        f"{thing.scope.label} {thing.name}",
        capfirst(str(pause)) if pause else "Switched on",
        action,
        "Off" if pause else "On",
    )


@register.filter
def menu(thing: Definition, *, in_row: bool = False) -> str:
    """Everything that can be done to it, besides its toggle and running it."""
    least = "toggle" if thing.scope == Scope.SCHEDULE else "delete"
    if thing.scope not in _WITH_HISTORY and not offers(thing, least):
        return ""
    items = (
        format_html(element, url, _caption(symbol, label))
        for element, url, symbol, label in _items(thing, in_row)
    )
    return format_html(
        '<button class="button square{0}" popovertarget="{1}" aria-label="More for {2}">{3}'
        '</button> <div class="menu" id="{1}" popover>{4}</div>',
        " small quiet" if in_row else "",
        f"menu-{thing.scope}-{thing.pk}",
        thing.name,
        icon("ellipsis-horizontal"),
        mark_safe(" ".join(items)),
    )


@register.filter
def row_actions(thing: Definition) -> str:
    if thing.scope not in _RUNNABLE or not offers(thing, "run"):
        return menu(thing, in_row=True)
    return format_html(
        '<button class="button small square quiet" hx-post="{}" hx-sync="this:drop" '
        'aria-label="Run {} now" title="Run now">{}</button> {}',
        url_of(thing, "run"),
        thing.name,
        icon("play"),
        menu(thing, in_row=True),
    )


def _items(thing: Definition, in_row: bool) -> Iterator[tuple[str, str, str, str]]:
    """Each one's element, address, icon and label."""
    scope, pk = thing.scope, thing.pk
    if in_row and offers(thing, "edit"):
        yield _LINK, url_of(thing, "edit"), "pencil-square", "Edit"
    if scope in _RUNNABLE and offers(thing, "run"):
        yield _BUTTON, f"{url_of(thing, 'run')}?ask", "adjustments-horizontal", "Run with options…"
    if scope == Scope.OPERATION and offers(thing, "copy"):
        yield _BUTTON_ONCE, url_of(thing, "copy"), "document-duplicate", "Copy"
    if scope in _WITH_HISTORY:
        yield _LINK, f"{_history()}?{scope}={pk}", "queue-list", "History"
    if scope == Scope.PROJECT:
        yield _DOWNLOAD, url_of(thing, "export"), "arrow-down-tray", "Download as a file"
        yield _BUTTON, url_of(thing, "feed"), "calendar", "Calendar feed…"
    if scope != Scope.CALENDAR and allowed("pause-new", thing):
        yield _LINK, path_to("pause-new", pk, scope=scope), "pause-circle", "Pause…"
        yield _LINK, path_to("window-new", pk, scope=scope), "wrench", "Plan maintenance…"
    if scope == Scope.JOB and offers(thing, "skip"):
        yield _LINK, url_of(thing, "times"), "forward", "Skip or move a time…"
        yield _LINK, url_of(thing, "backfill"), "backward", "Backfill…"
    if offers(thing, "delete"):
        yield _DANGER, url_of(thing, "delete"), "trash", "Delete"


@cache
def _caption(symbol: str, label: str) -> str:
    return format_html("{}{}", icon(symbol), label)


@cache
def _history() -> str:
    return reverse("runs")
