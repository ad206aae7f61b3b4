"""Who changed what: in one list, and on a tab of each thing."""

from typing import Any

from django.contrib.auth.models import Group
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.text import capfirst

from console.lists import Empty, Listing
from console.pages.headings import DEFINITIONS_AND_RUNS, page_of
from console.pages.requests import actor
from console.pages.sections import project_tabs
from console.tables import audit
from console.templatetags.access import own_tabs
from scheduling.audit import differences, history_of
from scheduling.models import AgentGroup, AuditEntry, Environment, Project, Queue, User
from scheduling.models.projects import ProjectPart

_EMPTY = Empty(
    "clipboard-document-list",
    "Nothing has changed yet",
    "Every change, toggle, deployment and run by hand is listed here.",
)
_LISTED_IN: dict[type[Model], tuple[str, str]] = {
    Queue: ("Queues", "queues"),
    Environment: ("Environments", "environments"),
    AgentGroup: ("Agent groups", "agent-groups"),
    User: ("Users", "users"),
    Group: ("Groups", "user-groups"),
}


def index(request: HttpRequest) -> HttpResponse:
    return _list(request, AuditEntry.objects.all(), {"title": "Audit"})


def of_thing(request: HttpRequest, kind: type[Model], pk: int) -> HttpResponse:
    thing = get_object_or_404(kind, pk=pk)
    page: dict[str, Any] = {"title": str(thing), "tabs": own_tabs(thing)}
    if isinstance(thing, Project | ProjectPart):
        page = page_of(thing) | page
    else:
        label, route = _LISTED_IN[kind]
        page["crumbs"] = [(label, reverse(route))]
    if isinstance(thing, Project):
        page["tabs"] = project_tabs(thing)
    return _list(request, history_of(thing), page, own_project="thing" in page)


def show(request: HttpRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(actor(request).visible(AuditEntry.objects.all()), pk=pk)
    kind = "" if entry.target_kind == "release" else f"{entry.target_kind} "  # its name says so
    context = {
        "title": capfirst(f"{kind}{entry.target_name}: {entry.action}"),
        "crumbs": [("Audit", reverse("audit"))],
        "entry": entry,
        "target_url": audit.url_of_target(entry),
        "differences": differences(entry),
    }
    return render(request, "audit/entry.html", context)


def _list(
    request: HttpRequest,
    entries: QuerySet[AuditEntry],
    page: dict[str, Any],
    own_project: bool = False,
) -> HttpResponse:
    without = ["project"] if own_project else []
    table, filters = audit.AuditTable, audit.AuditFilters
    listing = Listing(request, audit.rows(entries), table, filters, _EMPTY, without=without)
    context = page | {"topics": DEFINITIONS_AND_RUNS, "additions": {}, "listing": listing}
    return render(request, "audit/changes.html" if own_project else "lists/page.html", context)
