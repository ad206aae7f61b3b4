"""The marks on the page of an operation that loads a window of data."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from pydantic import Field

from console.forms import SpecForm
from console.pages import dialogs
from console.pages.acting import Question, action, confirm, toast
from console.pages.requests import actor
from scheduling.actions.marks import set_mark
from scheduling.models import Environment, Mark, Operation
from scheduling.recurrence.fields import WallTime
from scheduling.shapes import Spec


class _NewMark(Spec):
    at: WallTime = Field(title="Loaded up to")


def by_environment(operation: Operation) -> list[tuple[Environment, Mark | None]]:
    if not operation.spec.data_window:
        return []
    marks = {mark.environment_id: mark for mark in operation.marks.all()}
    return [(each, marks.get(each.pk)) for each in Environment.objects.order_by("name")]


@action
def move(request: HttpRequest, pk: int, environment_id: int) -> HttpResponse:
    operation, environment = _load(pk, environment_id)

    def act(new: _NewMark) -> HttpResponse:
        set_mark(operation, environment, timezone.make_aware(new.at), by=actor(request))
        return toast(request, f"Set the mark in {environment}.")

    zone = timezone.get_current_timezone_name()
    wording = {
        "title": f"Set the mark of “{operation}” in {environment}",
        "text": f"The next default run loads from here on. The time is in {zone}.",
        "verb": "Set mark",
    }
    mark = operation.marks.filter(environment=environment).first()
    initial = {"at": f"{timezone.localtime(mark.at):%Y-%m-%dT%H:%M:%S}" if mark else "T00:00"}
    return dialogs.ask(request, SpecForm(_NewMark), act, wording, initial)


@action
def clear(request: HttpRequest, pk: int, environment_id: int) -> HttpResponse:
    operation, environment = _load(pk, environment_id)
    title = f"Clear the mark of “{operation}” in {environment}?"
    text = "The next run will be historical, and load everything again."
    confirm(request, Question(title, text, "Clear mark", destructive=True))
    set_mark(operation, environment, None, by=actor(request))
    return toast(request, f"Cleared the mark in {environment}.")


def _load(pk: int, environment_id: int) -> tuple[Operation, Environment]:
    operation = get_object_or_404(Operation.objects, pk=pk)
    return operation, get_object_or_404(Environment.objects, pk=environment_id)
