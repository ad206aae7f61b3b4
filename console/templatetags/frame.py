"""What the frame around every page needs."""

from django import template
from django.conf import settings
from django.http import HttpRequest

from console.navigation import Section, Tab, Tabs, section_groups
from console.pages.requests import actor
from scheduling import clock
from scheduling.actions.tasks import inbox_of
from scheduling.engine.pauses import freezes
from scheduling.engine.presence import Health, health
from scheduling.models import Pause

register = template.Library()
register.simple_tag(section_groups)


@register.filter
def is_within(path: str, section: Section) -> bool:
    return section.holds(path)


@register.filter
def tab_rows(tabs: Tabs, path: str) -> list[list[Tab]]:
    """A tab that holds others leads to the first, and shows them in a second row when open."""
    first: list[Tab] = []
    rest = []
    for label, target in tabs.items():
        urls = [target] if isinstance(target, str) else list(target.values())
        first.append(Tab(label, urls[0], path in urls))
        if path in urls and not isinstance(target, str):
            rest = tab_rows(target, path)
    return [first, *rest]


@register.simple_tag
def processes_alive() -> Health:
    return health(clock.now())


@register.simple_tag
def inbox_size(request: HttpRequest) -> int:
    return inbox_of(actor(request)).count()


@register.simple_tag
def freezes_now() -> list[Pause]:
    return freezes(clock.now())


@register.simple_tag
def is_demo() -> bool:
    return settings.ROTA_DEMO
