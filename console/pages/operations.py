from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from console.forms.operation import OperationForm
from console.lists import Empty
from console.pages import editing, marks, runs
from console.pages.acting import action, go_to
from console.pages.assignments import page_with_jobs
from console.pages.requests import actor
from console.pages.sections import in_a_project, show_list
from console.tables import operations
from console.templatetags.definitions import url_of
from scheduling.actions.operations import copy_operation, save_operation
from scheduling.models import Operation, Project

_EMPTY = Empty(
    "command-line",
    "No operations yet",
    "An operation says what to run. Run it by hand, or put it on any number of schedules.",
)


def index(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    return show_list(
        request,
        project_id,
        title="Operations",
        rows=operations.rows(),
        table=operations.OperationTable,
        filters=operations.OperationFilters,
        empty=_EMPTY,
        additions={"New operation": "operation-new"},
        without=["assign"],
    )


def show(request: HttpRequest, pk: int) -> HttpResponse:
    operation = get_object_or_404(Operation.objects.select_related("project"), pk=pk)
    context = page_with_jobs(operation) | runs.recent(request, operation)
    context["trigger_urls"] = operation.tokens.select_related("user", "environment").order_by("pk")
    context["marks"] = marks.by_environment(operation)
    return render(request, "operations/operation.html", context)


@in_a_project("New operation")
def new(request: HttpRequest, project: Project) -> HttpResponse:
    return editing.edit(
        request,
        OperationForm(project),
        initial={"steps": [{"kind": "command", "name": "run"}]},
        save=lambda spec: save_operation(project, spec, by=actor(request)),
        page=editing.creating("operation", project),
    )


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    operation = get_object_or_404(Operation.objects, pk=pk)
    by, caution = actor(request), "Runs that are under way keep the revision that they began with."
    form = OperationForm(operation.project, operation)
    return editing.edit(
        request,
        form,
        initial=operation.spec.dump(),
        save=lambda spec: save_operation(
            operation.project, spec, by=by, operation=operation, renames=form.renames
        ),
        page=editing.changing(operation) | {"caution": caution},
    )


@action
def copy(request: HttpRequest, pk: int) -> HttpResponse:
    made = copy_operation(get_object_or_404(Operation.objects, pk=pk), by=actor(request))
    return go_to(request, url_of(made, "edit"), f"Made “{made}”, which has no schedule yet.")
