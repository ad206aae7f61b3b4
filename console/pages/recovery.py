"""What a person may do about a run that went wrong."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from console.forms import SpecForm
from console.pages import dialogs
from console.pages.acting import Question, action, confirm, go_to, toast
from console.pages.requests import actor
from console.pages.starting import Target
from scheduling.actions import restarts, runs
from scheduling.actions.operators import chooses_code
from scheduling.models import Run


@action
def restart(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    starts, own = {"whole": "The whole operation"}, run.revision.number
    if step := restarts.failed_step(run):
        starts |= {"failed": f"From “{step}”, where it stopped", "after": f"After “{step}”"}
    revisions = {"own": f"Revision {own}, which it ran"}
    deployment = run.operation.deployments.filter(environment=run.environment_id).first()
    if deployment and (deployed := deployment.revision.number) != own:
        revisions["deployed"] = f"Revision {deployed}, deployed now"
        if not chooses_code(actor(request), run):
            del revisions["own"]

    def act(wish: restarts.Restart) -> HttpResponse:
        new = restarts.restart(run, wish, by=actor(request))
        return go_to(request, reverse("run", args=[new.pk]), f"Restarted run #{run.pk}.")

    wording = {
        "title": f"Restart run #{run.pk} of “{run.job or run.operation}”",
        "text": "The new run has the same values, business date and window.",
        "verb": "Restart",
        "pauses": Target(run.job or run.operation, run.environment).pauses,
    }
    form = SpecForm(restarts.Restart, choices={"start": starts, "revision": revisions})
    offered = {"revision": next(iter(revisions)), "start": request.GET.get("start")}
    return dialogs.ask(request, form, act, wording, offered)


@action
def mark_succeeded(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)

    def act(excuse: runs.Excuse) -> HttpResponse:
        runs.mark_succeeded(run, excuse, by=actor(request))
        return toast(request, f"Marked run #{run.pk} as succeeded.")

    wording = {
        "title": f"Mark run #{run.pk} as succeeded?",
        "text": "Nothing runs, and its steps keep their results. Your name and reason are kept.",
        "verb": "Mark as succeeded",
    }
    return dialogs.ask(request, SpecForm(runs.Excuse), act, wording)


@action
def mark_lost(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    text = (
        "Its agent is silent, so the work may still be going on. "
        "Make sure that it has stopped: the operation will be free to run again."
    )
    confirm(request, Question(f"Mark run #{pk} as lost?", text, "Mark as lost", destructive=True))
    runs.mark_lost(run, by=actor(request))
    return toast(request, f"Marked run #{run.pk} as lost.")
