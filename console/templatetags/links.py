from django import template
from django.urls import reverse
from django.utils.html import format_html

from scheduling.models import Definition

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
