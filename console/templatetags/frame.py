"""What the frame around every page needs."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest
from django.urls import reverse

from console.pages.requests import actor
from console.templatetags.access import allowed
from scheduling import clock
from scheduling.actions.tasks import inbox_of
from scheduling.engine.pauses import freezes
from scheduling.engine.presence import Health, health
from scheduling.models import Pause

register = template.Library()


@dataclass(frozen=True)
class Section:
    label: str
    symbol: str
    route: str

    @property
    def url(self) -> str:
        return reverse(self.route)


_SECTIONS = (
    Section("Jobs", "bolt", "jobs"),
    Section("History", "queue-list", "runs"),
    Section("Queues", "bars-arrow-down", "queues"),
    Section("Tasks", "inbox", "tasks"),
    Section("Pauses", "pause-circle", "pauses"),
    Section("Operations", "command-line", "operations"),
    Section("Schedules", "clock", "schedules"),
    Section("Calendars", "calendar", "calendars"),
    Section("Projects", "folder", "projects"),
    Section("Environments", "server-stack", "environments"),
    Section("Agents", "cpu-chip", "agents"),
    Section("Agent groups", "rectangle-group", "agent-groups"),
    Section("Channels", "megaphone", "channels"),
    Section("People", "users", "users"),
    Section("Audit", "clipboard-document-list", "audit"),
    Section("System", "heart", "system"),
    Section("Settings", "cog-6-tooth", "settings"),
)


@register.filter
def is_within(path: str, section: Section) -> bool:
    return path.startswith(section.url)


@register.simple_tag
def sections() -> list[Section]:
    return [section for section in _SECTIONS if allowed(section.route)]


@register.simple_tag
def processes_alive() -> Health:
    return health(clock.now())


@register.simple_tag
def inbox_size(request: HttpRequest) -> int:
    return inbox_of(actor(request)).count()


@register.simple_tag
def freezes_now() -> list[Pause]:
    return freezes(clock.now())
