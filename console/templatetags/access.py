"""For showing only the links and buttons that the viewer can use."""

from django import template

from console.access.rules import rule_for
from console.access.viewer import viewer
from scheduling.actions.actor import Place
from scheduling.models import Definition

register = template.Library()


@register.filter
def allowed(route: str, place: Place = None) -> bool:
    """As in `{% if "run-cancel"|allowed:run %}`."""
    return rule_for(route).allows(viewer(), place or None)


@register.filter
def offers(thing: Definition, action: str) -> bool:
    """Whether `thing|url_of:action` is allowed."""
    return allowed(f"{thing.scope}-{action}", thing)
