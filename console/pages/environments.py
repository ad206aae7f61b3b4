from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.forms import SpecForm
from console.lists import Empty, Filters
from console.pages import editing
from console.pages.acting import Question, action, confirm, go_to
from console.pages.headings import Crumbs
from console.pages.requests import actor
from console.pages.sections import show_list
from console.tables import environments
from console.templatetags.definitions import url_of
from scheduling.actions.environments import delete_environment, save_environment
from scheduling.models import AgentGroup, Environment
from scheduling.specs.environment import EnvironmentSpec

_EMPTY = Empty("server-stack", "No environments", "A job runs in one environment.")
_CAUTION = "Switching to “On save” deploys at once all that waits here, in every project."


def index(request: HttpRequest) -> HttpResponse:
    return show_list(
        request,
        None,
        title="Environments",
        rows=environments.rows(actor(request)),
        table=environments.EnvironmentTable,
        filters=Filters,
        empty=_EMPTY,
        additions={"New environment": "environment-new"},
    )


def show(request: HttpRequest, pk: int) -> HttpResponse:
    environment = get_object_or_404(Environment.objects, pk=pk)
    jobs = actor(request).visible(environment.jobs.all())
    projects = jobs.values("project", "project__name").annotate(jobs=Count("pk"))
    context = {
        "thing": environment,
        "title": environment.name,
        "description": environment.description,
        "crumbs": _crumbs(),
        "topics": "definitions",
        "projects": projects.order_by("project__name"),
    }
    return render(request, "environments/environment.html", context)


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = None if pk is None else get_object_or_404(Environment.objects, pk=pk)
    page = editing.creating("environment")
    if saved:
        page = editing.changing(saved) | {
            "crumbs": [*_crumbs(), (saved.name, url_of(saved))],
            "caution": "" if saved.deploys_on_save else _CAUTION,
        }
    return editing.edit(
        request,
        SpecForm(EnvironmentSpec, choices={"agent_group": editing.names(AgentGroup.objects.all())}),
        initial=saved.spec.dump() if saved else {},
        save=lambda spec: save_environment(spec, by=actor(request), environment=saved),
        page=page,
    )


@action
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = get_object_or_404(Environment.objects, pk=pk)
    title = f"Delete the environment “{doomed}”?"
    text = "This is refused while it has jobs, values or unfinished runs. History is kept."
    confirm(request, Question(title, text, "Delete environment", destructive=True))
    delete_environment(doomed, by=actor(request))
    return go_to(request, reverse("environments"), f"Deleted the environment “{doomed}”.")


def _crumbs() -> Crumbs:
    return [("Environments", reverse("environments"))]
