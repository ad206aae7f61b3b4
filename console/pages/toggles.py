from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from console.pages.acting import Question, action, confirm, counted, toast
from console.pages.requests import actor
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.models import Definition, Schedule


@action
def toggle(request: HttpRequest, kind: type[Definition], pk: int) -> HttpResponse:
    """Told which way to go, so that a page which is out of date cannot do the opposite."""
    thing = get_object_or_404(kind.objects, pk=pk)
    position = "on" if request.GET.get("to") == "on" else "off"
    if isinstance(thing, Schedule):
        _confirm_if_shared(request, thing, position)
    (switch_on if position == "on" else switch_off)(thing, by=actor(request))
    return toast(request, f"Switched {position} the {thing.scope} “{thing}”.")


def _confirm_if_shared(request: HttpRequest, schedule: Schedule, position: str) -> None:
    operations = sorted(set(schedule.jobs.values_list("operation__name", flat=True)))
    if len(operations) > 1:
        effect = "run on it again" if position == "on" else "not run on it until it is back on"
        text = f"It is shared by {counted(len(operations), 'operation')}, which will {effect}:"
        verb = f"Switch {position}"
        confirm(request, Question(f"{verb} “{schedule}”?", text, verb, operations))
