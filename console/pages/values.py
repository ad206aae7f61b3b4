"""A project's variables, secrets and connections."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from console.forms import SpecForm
from console.lists import Empty
from console.pages import editing
from console.pages.acting import Question, action, confirm, toast
from console.pages.headings import crumbs_to
from console.pages.requests import actor
from console.pages.sections import in_a_project, show_list
from console.tables import values
from console.templatetags.definitions import url_of
from scheduling.actions.connections import try_connection
from scheduling.actions.values import delete_value, role_for, save_value
from scheduling.models import Environment, Project, ProjectValue, ValueKind
from scheduling.specs.stored_values import SPECS

_NO_VARIABLES = Empty(
    "variable",
    "No variables or secrets yet",
    "Steps get a variable by its name, and a secret through a setting that asks for it.",
)
_NO_CONNECTIONS = Empty(
    "circle-stack",
    "No connections yet",
    "A connection names a database for SQL steps and triggers.",
)
_CAUTIONS = {
    "variable": "Every step of the project gets it, and it fills a setting of the same name."
    " Anybody who sees the project can read it.",
    "secret": "A step gets it through a setting of the type secret, and logs mask its exact text."
    " Whoever can edit that step can read it.",
    "connection": "For a SQLite file, write sqlite:////path/to/file.db. Other databases need their"
    " SQLAlchemy driver installed. In a password, write @ as %40 and / as %2F.",
}


def variables(request: HttpRequest, project_id: int) -> HttpResponse:
    return show_list(
        request,
        project_id,
        title="Variables",
        rows=values.rows(ValueKind.VARIABLE, ValueKind.SECRET),
        table=values.ValueTable,
        filters=values.ValueFilters,
        empty=_NO_VARIABLES,
        additions={"New secret": "secret-new", "New variable": "variable-new"},
    )


def connections(request: HttpRequest, project_id: int) -> HttpResponse:
    return show_list(
        request,
        project_id,
        title="Connections",
        rows=values.rows(ValueKind.CONNECTION),
        table=values.ConnectionTable,
        filters=values.ValueFilters,
        empty=_NO_CONNECTIONS,
        additions={"New connection": "connection-new"},
    )


def new(request: HttpRequest, kind: ValueKind) -> HttpResponse:
    @in_a_project(f"New {kind}")
    def create(request: HttpRequest, project: Project) -> HttpResponse:
        return _edit(request, ProjectValue(project=project, kind=kind))

    return create(request)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    value = get_object_or_404(ProjectValue, pk=pk)
    actor(request).require(role_for(value.kind), value)
    return _edit(request, value)


@action
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    value = get_object_or_404(ProjectValue, pk=pk)
    text = "Runs that start from now on will not get it."
    text += " It cannot be got back." if value.is_sealed else ""
    title, verb = f"Delete the {value.kind} “{value}”?", f"Delete {value.kind}"
    confirm(request, Question(title, text, verb, destructive=True))
    delete_value(value, by=actor(request))
    return toast(request, f"Deleted the {value.kind} “{value}”.")


@action
def test(request: HttpRequest, pk: int) -> HttpResponse:
    value = get_object_or_404(ProjectValue, pk=pk, kind=ValueKind.CONNECTION)
    return toast(request, f"“{value}” answers: {try_connection(value, by=actor(request))}.")


def _edit(request: HttpRequest, value: ProjectValue) -> HttpResponse:
    project, kind, is_new = value.project, value.kind, value.pk is None
    tab = "connections" if kind == ValueKind.CONNECTION else "variables"
    place = value.environment.name if value.environment else None
    form = SpecForm(
        SPECS[kind],
        choices={
            "environment": {"": "Every environment", **editing.names(Environment.objects.all())}
        },
        fixed=None if is_new else {"name": value.name, "environment": place},
    )
    if request.method == "POST":
        with form.receive(request.POST).showing_problems():
            saved = save_value(project, form.parse(), by=actor(request), replace=not is_new)
            messages.success(request, f"Saved the {kind} “{saved}”.")
            return redirect(url_of(project, tab))
    else:
        form.fill({"value": value.text})
    if value.is_sealed:
        # Not even what was just typed goes back into a page.
        form.inputs["value"] = []
    context = {
        "title": f"New {kind}" if is_new else f"{'Replace' if value.is_sealed else 'Edit'} {value}",
        "submit": f"Create {kind}" if is_new else "Save",
        "crumbs": [*crumbs_to(project), (tab.capitalize(), url_of(project, tab))],
        "back": url_of(project, tab),
        "caution": _CAUTIONS[kind],
        "form": form,
    }
    return editing.editor_page(request, context)
