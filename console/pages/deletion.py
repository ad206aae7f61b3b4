"""Deleting, always after a question that names what goes too."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from console.pages.acting import Question, action, confirm, go_to, toast
from console.pages.headings import crumbs_above
from console.pages.requests import actor
from console.templatetags.definitions import url_of
from scheduling.actions.calendars import delete_calendar
from scheduling.actions.jobs import delete_jobs
from scheduling.actions.operations import delete_operation
from scheduling.actions.projects import delete_project
from scheduling.actions.schedules import delete_schedule
from scheduling.models import Calendar, Definition, Job, Operation, Project, Schedule

WHAT_BECOMES_OF_RUNS = "Waiting runs are cancelled; running ones go on, and history is kept."


@action
def project(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = get_object_or_404(Project.objects, pk=pk)
    parts = [*doomed.jobs.all(), *doomed.operations.all(), *doomed.schedules.all()]
    _confirm(request, doomed, WHAT_BECOMES_OF_RUNS, [*parts, *doomed.calendars.all()])
    delete_project(doomed, by=actor(request))
    return _deleted(request, doomed)


@action
def operation(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = get_object_or_404(Operation.objects, pk=pk)
    _confirm(request, doomed, f"Its schedules stay. {WHAT_BECOMES_OF_RUNS}", doomed.jobs.all())
    delete_operation(doomed, by=actor(request))
    return _deleted(request, doomed)


@action
def schedule(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = get_object_or_404(Schedule.objects, pk=pk)
    _confirm(request, doomed, f"Its operations stay. {WHAT_BECOMES_OF_RUNS}", doomed.jobs.all())
    delete_schedule(doomed, by=actor(request))
    return _deleted(request, doomed)


@action
def calendar(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = get_object_or_404(Calendar.objects, pk=pk)
    _confirm(request, doomed, "This is refused while a schedule follows it.", [])
    delete_calendar(doomed, by=actor(request))
    return _deleted(request, doomed)


@action
def job(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = get_object_or_404(Job.objects, pk=pk)
    times = f"on “{doomed.schedule}”. Both stay" if doomed.schedule else "after others. It stays"
    text = f"“{doomed.operation}” will no longer run {times}. {WHAT_BECOMES_OF_RUNS}"
    _confirm(request, doomed, text, [])
    delete_jobs([doomed.pk], by=actor(request))
    return _deleted(request, doomed)


def _confirm(
    request: HttpRequest, doomed: Definition, text: str, too: Iterable[Definition]
) -> None:
    names = sorted(f"{each.scope.label} “{each}”" for each in too)
    text += " These are deleted with it:" if names else ""
    title, verb = f"Delete the {doomed.scope} “{doomed}”?", f"Delete {doomed.scope}"
    confirm(request, Question(title, text, verb, names, destructive=True))


def _deleted(request: HttpRequest, thing: Definition) -> HttpResponse:
    text = f"Deleted the {thing.scope} “{thing}”."
    if urlsplit(request.headers.get("HX-Current-URL", "")).path.startswith(url_of(thing)):
        return go_to(request, crumbs_above(thing)[-1][1], text)
    return toast(request, text)
