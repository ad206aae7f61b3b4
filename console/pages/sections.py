"""A noun's list is a page of its own, across projects, and a tab of each project."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.lists import Empty, Filters, Listing, Table
from console.navigation import Tabs
from console.pages.headings import DEFINITIONS_AND_RUNS, page_of
from console.pages.requests import actor, chosen
from console.templatetags.access import allowed
from console.templatetags.definitions import url_of
from scheduling.models import Project, Role

_PROJECT_TABS = {
    "Operations": "operations",
    "Schedules": "schedules",
    "Jobs": "jobs",
    "History": "runs",
    "Calendars": "calendars",
    "Deployments": "deployments",
}
_SETUP_TABS = {
    "Variables": "variables",
    "Connections": "connections",
    "Alerts": "alerts",
    "Members": "members",
    "Change history": "changes",
}


def project_tabs(project: Project) -> dict[str, str | Mapping[str, str]]:
    def addresses(tabs: Mapping[str, str]) -> dict[str, str]:
        return {label: url_of(project, tab) for label, tab in tabs.items()}

    return {**addresses(_PROJECT_TABS), "Setup": addresses(_SETUP_TABS)}


def show_list(
    request: HttpRequest,
    project_id: int | None,
    *,
    title: str,
    rows: QuerySet[Any],
    table: type[Table],
    filters: type[Filters],
    empty: Empty,
    additions: Mapping[str, str] | None = None,
    without: Collection[str] = (),
    tabs: Tabs | None = None,
) -> HttpResponse:
    """`additions` are routes by their buttons' labels; the last is the main one."""
    query = f"?project={project_id}" if project_id else ""
    links = {
        label: reverse(route) + query
        for label, route in (additions or {}).items()
        if allowed(route, project_id)
    }
    if links:
        empty = replace(empty, action=[*links][-1], url=[*links.values()][-1])
    template, page = "lists/page.html", {"title": title, "topics": DEFINITIONS_AND_RUNS}
    project = None if project_id is None else get_object_or_404(Project.objects, pk=project_id)
    if project:
        tabs = project_tabs(project)
        template, page = "projects/project.html", page_of(project)
    if table.offers_run and allowed("run-new", project_id):
        page["run_url"] = reverse("run-new") + query
    listing = Listing(request, rows, table, filters, empty, within=project, without=without)
    return render(request, template, {**page, "tabs": tabs, "additions": links, "listing": listing})


def in_a_project(
    title: str,
) -> Callable[[Callable[[HttpRequest, Project], HttpResponse]], Callable[..., HttpResponse]]:
    """For a view that creates something: asks in which project, unless the address says."""

    def decorate(view: Callable[[HttpRequest, Project], HttpResponse]) -> Callable[..., Any]:
        @wraps(view)
        def ask_first(request: HttpRequest) -> HttpResponse:
            projects = actor(request).projects(Role.EDITOR).order_by("name")
            if "project" in request.GET:
                return view(request, chosen(projects, request.GET["project"]))
            if len(projects) == 1:
                return redirect(f"{request.path}?project={projects[0].pk}")
            return render(request, "projects/choose.html", {"title": title, "projects": projects})

        return ask_first

    return decorate
