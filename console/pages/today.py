from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from console.lists import Empty
from console.pages.acting import Question, action, confirm, counted, toast
from console.pages.headings import DEFINITIONS_AND_RUNS
from console.pages.requests import actor, instant
from console.switches import Switches
from console.tables import agents
from console.templatetags.access import allowed
from console.today import loose_ends, troubles, work
from console.today.portion import Portion
from scheduling import clock
from scheduling.actions import Actor
from scheduling.actions import troubles as actions
from scheduling.models import Agent, Job, Role, Trouble
from scheduling.shapes import Invalid

FEW, MANY = 5, 200
_LISTED = 8


def show(request: HttpRequest) -> HttpResponse:
    """`?more=` names the one kind of concern that is shown at length."""
    by, now = actor(request), clock.now()

    def most(kind: str) -> int:
        return MANY if request.GET.get("more") == kind else FEW

    concerns = {
        "failing": Portion.of(troubles.failing(by), most("failing")),
        "silent": Portion.of(_silent_agents(), most("silent")),
        "stuck": work.stuck(by, now, most("stuck")),
        "late": work.late(by, now, most("late")),
        "troubled": Portion.of(troubles.otherwise_troubled(by), most("troubled")),
        "forgotten": loose_ends.forgotten(by, now, most("forgotten")),
        "undeployed": loose_ends.undeployed(by, most("undeployed")),
    }
    coming = work.coming(by, now, _LISTED)
    context = {
        "title": "Today",
        "topics": f"{DEFINITIONS_AND_RUNS} health tasks",
        "now": now,
        **concerns,
        "concerns": sum(portion.total for portion in concerns.values()),
        "acknowledged": Portion.of(troubles.acknowledged(by), most("acknowledged")),
        "running": work.running(by, now, _LISTED),
        "waiting": work.waiting_count(by),
        "coming": coming,
        "switches": Switches(coming),
        "empty": None if by.visible(Job.objects.all()).exists() else _welcome(by),
    }
    return render(request, "today/today.html", context)


@action
def acknowledge(request: HttpRequest, pk: int) -> HttpResponse:
    if not actions.acknowledge(_as_seen(request).filter(pk=pk), by=actor(request)):
        raise Invalid.at(message="That has changed since the page was drawn. Look at it again.")
    return toast(request, "Acknowledged. It comes back if another run has the same trouble.")


@action
def acknowledge_failures(request: HttpRequest) -> HttpResponse:
    by = actor(request)
    failures = _as_seen(request).filter(
        kind=Trouble.Kind.FAILING, acknowledged_by="", project__in=by.projects(Role.OPERATOR)
    )
    found = failures.values_list("job__name", "operation__name", "project__name")
    if not (names := [f"{job or operation} (in {project})" for job, operation, project in found]):
        raise Invalid.at(message="There is no failure that you may acknowledge.")
    verb = f"Acknowledge {counted(len(names), 'failure')}"
    confirm(request, Question(f"{verb}?", "Each leaves Today until it fails again.", verb, names))
    count = actions.acknowledge(failures, by=by)
    return toast(request, f"Acknowledged {counted(count, 'failure')}.")


@action
def unacknowledge(request: HttpRequest, pk: int) -> HttpResponse:
    actions.unacknowledge(Trouble.objects.filter(pk=pk), by=actor(request))
    return toast(request, "It needs attention again.")


def _as_seen(request: HttpRequest) -> QuerySet[Trouble]:
    """Nobody acknowledges a failure that came after their page was drawn."""
    return troubles.current(actor(request)).filter(
        last_at__lte=instant(request.GET.get("seen", ""))
    )


def _silent_agents() -> QuerySet[Any]:
    if not allowed("agents"):
        return Agent.objects.none()
    return agents.rows().filter(**{"state__in": ("silent", "unreachable")}).order_by("name")


def _welcome(by: Actor) -> Empty:
    if allowed("job-new"):
        text = "A job runs a command on a schedule. Create one, and watch its first run arrive."
        return Empty("bolt", "No jobs yet", text, "New job", reverse("job-new"))
    text = "Your projects have none." if by.project_ids else "You are in no project."
    return Empty("bolt", "No jobs yet", f"{text} Ask an administrator or a project's owner.")
