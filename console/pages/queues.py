from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.lists import Empty, Listing
from console.pages import editing
from console.pages.headings import Crumbs
from console.pages.requests import actor
from console.tables import queues
from scheduling import clock
from scheduling.actions.queues import set_reserve, set_width
from scheduling.engine.live_runs import read_live
from scheduling.models import AgentGroup, Process, Queue, Run, RunState
from scheduling.models.runs import LIVE_STATES
from scheduling.specs.queues import Reserve, Width

_EMPTY = Empty(
    "bars-arrow-down", "No queues", "Name a queue on a job, an operation or a project to create it."
)
_TOPICS = "definitions runs health"
_MOST_SHOWN = 50


def index(request: HttpRequest) -> HttpResponse:
    alive = Q(agents__process__in=Process.objects.alive(clock.now()))
    groups = AgentGroup.objects.annotate(slots=Sum("agents__capacity", filter=alive, default=0))
    live = actor(request).visible(Run.objects.filter(state__in=LIVE_STATES))
    loads = live.values("agent_group").annotate(
        running=Count("pk", filter=Q(state=RunState.RUNNING)),
        ready=Count("ready_at"),
    )
    by_group = {load["agent_group"]: load for load in loads}
    context = {
        "title": "Queues",
        "topics": _TOPICS,
        "listing": Listing(
            request, queues.rows(actor(request)), queues.QueueTable, queues.QueueFilters, _EMPTY
        ),
        "groups": [(group, by_group.get(group.pk, {})) for group in groups.order_by("name")],
        **_front_of(live.filter(state=RunState.WAITING).order_by("pk")),
    }
    return render(request, "queues/queues.html", context)


def show(request: HttpRequest, pk: int) -> HttpResponse:
    queue = get_object_or_404(
        Queue.objects.standing().select_related("project", "environment"), pk=pk
    )
    live = actor(request).visible(queue.runs.filter(finished_at=None))
    in_turn = sorted(read_live(live), key=lambda run: run.state != RunState.RUNNING)
    shown = _linked(live).in_bulk([run.id for run in in_turn[:_MOST_SHOWN]])
    place = f"{queue.project} in {queue.environment}" if queue.project else "All projects"
    context = {
        "title": queue.name,
        "description": f"{place} · {queue.width} at a time",
        "crumbs": _crumbs(),
        "topics": _TOPICS,
        "queue": queue,
        "runs": [shown[run.id] for run in in_turn if run.id in shown],
        "more": max(0, len(in_turn) - _MOST_SHOWN),
    }
    return render(request, "queues/queue.html", context)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    queue = get_object_or_404(Queue, pk=pk)
    return editing.adjust(
        request,
        Width(width=queue.width),
        lambda wish: set_width(queue, wish, by=actor(request)),
        title=f"Width of “{queue}”",
        description="Narrowing it stops no run that has a place.",
        crumbs=[*_crumbs(), (queue.name, reverse("queue", args=[pk]))],
        back=reverse("queue", args=[pk]),
    )


def reserve(request: HttpRequest, pk: int) -> HttpResponse:
    group = get_object_or_404(AgentGroup, pk=pk)
    return editing.adjust(
        request,
        Reserve(reserved_slots=group.reserved_slots),
        lambda wish: set_reserve(group, wish, by=actor(request)),
        title=f"Slots of “{group}”",
        description="However many are kept back, one slot stays open to other work.",
        crumbs=_crumbs(),
        back=reverse("queues"),
    )


def _crumbs() -> Crumbs:
    return [("Queues", reverse("queues"))]


def _front_of(runs: QuerySet[Run]) -> dict[str, object]:
    return {"runs": _linked(runs)[:_MOST_SHOWN], "more": max(0, runs.count() - _MOST_SHOWN)}


def _linked(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.select_related("job", "operation")
