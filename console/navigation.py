"""The console's sections, as the sidebar and the search offer them, and a page's tabs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse

from console.templatetags.access import allowed

# Addresses by label. A tab may hold tabs of its own.
Tabs = Mapping[str, str | Mapping[str, str]]


class Tab(NamedTuple):
    label: str
    url: str
    is_open: bool


@dataclass(frozen=True)
class Section:
    label: str
    symbol: str
    route: str

    @property
    def url(self) -> str:
        return reverse(self.route)

    def holds(self, path: str) -> bool:
        return path == "/" if self.route == "home" else path.startswith(self.url)


_GROUPS = {
    "Daily work": (
        Section("Today", "home", "home"),
        Section("Jobs", "bolt", "jobs"),
        Section("History", "queue-list", "runs"),
        Section("Timeline", "chart-bar", "timeline"),
        Section("Forecast", "arrow-trending-up", "forecast"),
        Section("Tasks", "inbox", "tasks"),
        Section("Pauses", "pause-circle", "pauses"),
        Section("Queues", "bars-arrow-down", "queues"),
    ),
    "Definitions": (
        Section("Projects", "folder", "projects"),
        Section("Operations", "command-line", "operations"),
        Section("Schedules", "clock", "schedules"),
        Section("Calendars", "calendar", "calendars"),
        Section("Environments", "server-stack", "environments"),
    ),
    "Administration": (
        Section("Agents", "cpu-chip", "agents"),
        Section("Agent groups", "rectangle-group", "agent-groups"),
        Section("Channels", "megaphone", "channels"),
        Section("People", "users", "users"),
        Section("Audit", "clipboard-document-list", "audit"),
        Section("System", "heart", "system"),
        Section("Settings", "cog-6-tooth", "settings"),
    ),
}


def section_groups() -> dict[str, list[Section]]:
    """Those that the viewer may open."""
    return {
        title: [section for section in sections if allowed(section.route)]
        for title, sections in _GROUPS.items()
    }
