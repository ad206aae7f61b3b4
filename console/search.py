"""Finding anything by name: a query for each kind of thing, and none through history."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.contrib.auth.models import Group
from django.db.models import Case, Q, QuerySet, When
from django.urls import reverse
from django.utils.http import urlencode

from console.navigation import section_groups
from console.pages.requests import number
from console.templatetags.access import allowed
from scheduling.actions import Actor
from scheduling.models import (
    Agent,
    AgentGroup,
    Calendar,
    Channel,
    Environment,
    Job,
    Operation,
    Project,
    ProjectValue,
    Queue,
    Run,
    Schedule,
    Task,
    User,
    ValueKind,
)

MOST_OF_A_KIND = 6
_MOST_WORDS = 8
# Of a match: the whole name, its start, or anywhere.
_EXACT, _START, _WITHIN = range(3)


class Hit(NamedTuple):
    rank: int
    kind: str
    symbol: str
    name: str
    url: str
    project: str = ""


class _Kind(NamedTuple):
    label: str
    symbol: str
    rows: QuerySet[Any]
    route: str
    # The first is its name.
    searched: tuple[str, ...] = ("name",)
    # For one that has no page of its own.
    url: Callable[[Any], str] | None = None


def _value_url(value: ProjectValue) -> str:
    tab = "connections" if value.kind == ValueKind.CONNECTION else "variables"
    return f"{reverse(f'project-{tab}', args=[value.project_id])}?{urlencode({'q': value.name})}"


_DESCRIBED = ("name", "description")
_KINDS = (
    _Kind("Job", "bolt", Job.objects.all(), "job", (*_DESCRIBED, "tags")),
    _Kind("Project", "folder", Project.objects.all(), "project", _DESCRIBED),
    _Kind("Operation", "command-line", Operation.objects.all(), "operation", _DESCRIBED),
    _Kind("Schedule", "clock", Schedule.objects.all(), "schedule", _DESCRIBED),
    _Kind("Calendar", "calendar", Calendar.objects.all(), "calendar", _DESCRIBED),
    _Kind("Task", "inbox", Task.objects.open(), "task", ("title",)),
    _Kind("Queue", "bars-arrow-down", Queue.objects.standing(), "queue"),
    _Kind("Value", "key", ProjectValue.objects.all(), "project-variables", url=_value_url),
    _Kind("Environment", "server-stack", Environment.objects.all(), "environment"),
    _Kind(
        "Agent",
        "cpu-chip",
        Agent.objects.all(),
        "agents",
        ("name", "host"),
        lambda agent: f"{reverse('agents')}?{urlencode({'q': agent.name})}",
    ),
    _Kind("Agent group", "rectangle-group", AgentGroup.objects.all(), "agent-group"),
    _Kind("Channel", "megaphone", Channel.objects.all(), "channel-edit"),
    _Kind("Person", "user", User.objects.all(), "user", ("username", "email")),
    _Kind("Group", "users", Group.objects.all(), "user-group"),
)


def search(text: str, by: Actor) -> list[Hit]:
    """Best first. With no text, the console's sections."""
    hits = list(_sections(text))
    if text:
        hits += _runs(text, by)
        hits += [hit for kind in _KINDS if allowed(kind.route) for hit in _named(kind, text, by)]
    return sorted(hits, key=lambda hit: hit.rank)


def _sections(text: str) -> Iterator[Hit]:
    for sections in section_groups().values():
        for section in sections:
            if (at := section.label.lower().find(text.lower())) >= 0:
                rank = _WITHIN if at else _EXACT if len(text) == len(section.label) else _START
                yield Hit(rank, "Page", section.symbol, section.label, section.url)


def _runs(text: str, by: Actor) -> Iterator[Hit]:
    if pk := number(text.removeprefix("#")):
        for run in by.visible(Run.objects.filter(pk=pk)):
            name = f"Run #{pk} of {run.job or run.operation}"
            yield Hit(
                _EXACT, "Run", "queue-list", name, reverse("run", args=[pk]), run.project.name
            )


def _named(kind: _Kind, text: str, by: Actor) -> Iterator[Hit]:
    """Every word must be in one of the searched fields, or in its project's name."""
    rows, name = kind.rows.all(), kind.searched[0]
    in_project = hasattr(rows.model, "project_id")
    if in_project or rows.model is Project:
        rows = by.visible(rows, shared=rows.model is Queue)
    if in_project:
        rows = rows.select_related("project").filter(project__deleted_at=None)
    for word in text.split()[:_MOST_WORDS]:
        found = [Q(**{f"{field}__icontains": word}) for field in kind.searched]
        if in_project:
            found.append(Q(project__in=Project.objects.filter(name__icontains=word)))
        rows = rows.filter(Q(*found, _connector=Q.OR))
    rank = Case(
        When(**{f"{name}__iexact": text}, then=_EXACT),
        When(**{f"{name}__istartswith": text}, then=_START),
        default=_WITHIN,
    )
    for row in rows.annotate(rank=rank).order_by("rank", name, "pk")[:MOST_OF_A_KIND]:
        url = kind.url(row) if kind.url else reverse(kind.route, args=[row.pk])
        project = row.project.name if in_project and row.project else ""
        yield Hit(row.rank, kind.label, kind.symbol, getattr(row, name), url, project)
