"""Run now, and the Run dialog."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.forms.run_order import RunOrderForm
from console.pages.acting import Question, action, confirm, in_dialog, toast
from console.pages.dialogs import is_answer
from console.pages.editing import obstacles
from console.pages.requests import actor, chosen, number
from console.switches import Switches
from scheduling import clock
from scheduling.actions.starting import draft_job_run, draft_run, foresee, run_job, run_operation
from scheduling.models import Environment, Job, Operation, Role, Run
from scheduling.models.runs import LIVE_STATES
from scheduling.shapes import Invalid
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.order import RunOrder

_MOST_LINKED = 3


@dataclass
class Target:
    """What is to be run, and where."""

    thing: Job | Operation
    environment: Environment

    @property
    def operation(self) -> Operation:
        return self.thing.operation if isinstance(self.thing, Job) else self.thing

    @cached_property
    def pauses(self) -> list[str]:
        # An operation belongs to no environment, so that has to be asked as well.
        things = self.environment, self.thing
        switches = Switches(things)
        holds = {hold.pause.pk: hold for thing in things for hold in switches.holding(thing)}
        return list(map(str, holds.values()))

    @cached_property
    def under_way(self) -> list[Run]:
        live = self.operation.runs.filter(environment=self.environment, state__in=LIVE_STATES)
        return list(live.order_by("pk")[:_MOST_LINKED])

    def draft(self, order: RunOrder | None = None) -> Run:
        if isinstance(self.thing, Job):
            return draft_job_run(self.thing, order, clock.now())
        return draft_run(self.thing, self.environment, order, clock.now())

    def is_plain(self) -> bool:
        """Whether the dialog would have nothing to offer or to tell."""
        if isinstance(self.thing, Operation) and Environment.objects.count() > 1:
            return False
        spec = self.draft().revision.spec
        return not (spec.settings or spec.profiles or spec.children or self.under_way)


@action
def start(request: HttpRequest, kind: type[Job | Operation], pk: int) -> HttpResponse:
    thing = cast("Job | Operation", get_object_or_404(kind.objects.all(), pk=pk))
    target = _target(request, thing)
    if not (is_answer(request) or "ask" in request.GET) and target.is_plain():
        return _run(request, target, None)
    return _dialog(request, target, {"title": f"Run “{thing}”"})


@action
def choose(request: HttpRequest) -> HttpResponse:
    """The dialog on its own, with a menu of operations."""
    operations = Operation.objects.select_related("project").order_by("project__name", "name")
    operations = operations.filter(project__in=actor(request).projects(Role.OPERATOR))
    if "project" in request.GET:
        operations = operations.filter(project=number(request.GET["project"]) or 0)
    picked = request.POST.get("operation")
    target = _target(request, chosen(operations, picked)) if picked else None
    menu = operations.values("pk", "name", "project__name")
    return _dialog(request, target, {"title": "Run an operation", "operations": menu})


def _target(request: HttpRequest, thing: Job | Operation) -> Target:
    if isinstance(thing, Job):
        return Target(thing, thing.environment)
    name = request.POST.get("environment") or request.GET.get("environment", DEFAULT_ENVIRONMENT)
    return Target(thing, get_object_or_404(Environment.objects, name=name))


def _dialog(request: HttpRequest, target: Target | None, page: dict[str, Any]) -> HttpResponse:
    posted = request.POST
    context = page | {"target": target, "environments": Environment.objects.order_by("name")}
    try:
        form = target and _form(request, target)
    except Invalid as error:
        form = None
        context |= obstacles(error)
    if form and target:
        if is_answer(request) and not ("_edit" in posted or "_show" in posted):
            with form.showing_problems():
                return _run(request, target, form.parse())
        context |= {"form": form, **_outcome(form, target)}
    if "_edit" in posted:
        return render(request, "runs/order.html", context)
    if "_show" in posted:
        return render(request, "runs/foreseen.html", context)
    return in_dialog(request, "runs/dialog.html", context)


def _form(request: HttpRequest, target: Target) -> RunOrderForm:
    run = target.draft()
    # What was chosen for one operation means nothing for another.
    if request.POST.get("_for") != str(run.operation_id):
        profile = request.GET.get("profile", run.asked.profile)
        return RunOrderForm(run, is_partial=False).fill({"profile": profile})
    form = RunOrderForm(run, is_partial=request.POST.get("type") == "partial")
    return form.receive(request.POST)


def _outcome(form: RunOrderForm, target: Target) -> dict[str, Any]:
    try:
        order = form.parse()
        run = target.draft(order)
        inputs = foresee(run)
    except Invalid as error:
        return {} if form.errors else obstacles(error)
    day = inputs.day(run.due_at, run.timezone)
    return {"run": run, "inputs": inputs, "day": day, "lacks_mark": inputs.type != order.type}


def _run(request: HttpRequest, target: Target, order: RunOrder | None) -> HttpResponse:
    thing, by = target.thing, actor(request)
    if target.pauses:
        text = "It will run once, and stay switched off. What holds it:"
        title = f"Run “{thing}” while it is off?"
        confirm(request, Question(title, text, "Run now", target.pauses))
    if isinstance(thing, Job):
        run = run_job(thing, by=by, order=order)
    else:
        run = run_operation(thing, by=by, environment=target.environment, order=order)
    return toast(request, f"Asked for run #{run.pk}.", link=reverse("run", args=[run.pk]))
