from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from console import alert_rules
from console.forms import SpecForm
from console.lists import Empty
from console.pages import editing
from console.pages.requests import actor
from console.pages.sections import show_list
from console.tables import projects
from console.tables.common import DefinitionFilters
from scheduling.actions.projects import save_project
from scheduling.models import Project
from scheduling.specs import ProjectSpec

_EMPTY = Empty(
    "folder", "No projects yet", "A project holds one team's operations, schedules and jobs."
)


def index(request: HttpRequest) -> HttpResponse:
    return show_list(
        request,
        None,
        title="Projects",
        rows=projects.rows(),
        table=projects.ProjectTable,
        filters=DefinitionFilters,
        empty=_EMPTY,
        additions={"Apply a file": "project-upload", "New project": "project-new"},
    )


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    project = None if pk is None else get_object_or_404(Project.objects, pk=pk)
    return editing.edit(
        request,
        SpecForm(ProjectSpec, choices=alert_rules.menus(project)),
        initial=project.spec.dump() if project else {},
        save=lambda spec: save_project(spec, by=actor(request), project=project),
        page=editing.changing(project) if project else editing.creating("project"),
    )
