from collections import defaultdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.forms import SpecForm
from console.lists import Empty, Filters, Listing
from console.pages import editing
from console.pages.acting import Question, action, confirm, go_to
from console.pages.headings import Crumbs
from console.pages.requests import actor
from console.tables import groups
from scheduling import clock
from scheduling.actions.groups import delete_group, save_group
from scheduling.models import Agent, AgentGroup, Project, Run
from scheduling.specs.groups import SHARED_USERS, GroupSpec

_EMPTY = Empty("rectangle-group", "No agent groups", "A group is a pool of agents.")
_TOPICS = "definitions runs health"
_CAUTION = "A new zone replans the jobs that follow it, and fires no time in the past."
_MOST_SHOWN = 20


def index(request: HttpRequest) -> HttpResponse:
    context = {
        "title": "Agent groups",
        "topics": _TOPICS,
        "additions": {"New agent group": reverse("agent-group-new")},
        "listing": Listing(request, groups.rows(clock.now()), groups.GroupTable, Filters, _EMPTY),
    }
    return render(request, "lists/page.html", context)


def show(request: HttpRequest, pk: int) -> HttpResponse:
    now = clock.now()
    group = get_object_or_404(groups.rows(now).select_related("primary", "acting_primary"), pk=pk)
    line = sorted(group.agents.in_service(), key=lambda a: (a.pk != group.primary_id, a.pk))
    backlog = Run.objects.filter(groups.NEEDS_AN_AGENT, agent_group=group)
    context = {
        "group": group,
        "title": group.name,
        "description": group.description,
        "crumbs": _crumbs(),
        "topics": _TOPICS,
        "warnings": _disagreement(group, line),
        "agents": line,
        "working": set(Agent.objects.working(now).filter(group=group)),
        "projects": group.projects.order_by("name"),
        "shared_users": SHARED_USERS,
        "runs": backlog.select_related("job", "operation").order_by("due_at")[:_MOST_SHOWN],
        "more": max(0, vars(group)["backlog"] - _MOST_SHOWN),
    }
    return render(request, "groups/group.html", context)


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = None if pk is None else get_object_or_404(AgentGroup, pk=pk)
    choices = {
        "primary": editing.names(Agent.objects.in_service().filter(group=saved)),
        "projects": editing.names(Project.objects.all()),
    }
    fixed = {"name": saved.name} if saved else {"primary": None}
    form = SpecForm(GroupSpec, choices=choices, fixed=fixed, folded=("reserved_slots",))
    if request.method == "POST":
        with form.receive(request.POST).showing_problems():
            group = save_group(form.parse(), by=actor(request), group=saved)
            messages.success(request, f"Saved the agent group “{group}”.")
            return redirect("agent-group", group.pk)
    else:
        form.fill(saved.spec.dump() if saved else {})
    crumbs, page = _crumbs(), {"title": "New agent group", "submit": "Create agent group"}
    if saved:
        crumbs = [*crumbs, (saved.name, reverse("agent-group", args=[pk]))]
        page = {"title": "Edit agent group", "submit": "Save", "caution": _CAUTION}
    context = {**page, "crumbs": crumbs, "back": crumbs[-1][1], "form": form}
    return editing.editor_page(request, context)


@action
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = get_object_or_404(AgentGroup, pk=pk)
    text = "This is refused while it has agents, jobs or history."
    title = f"Delete the agent group “{doomed}”?"
    confirm(request, Question(title, text, "Delete agent group", destructive=True))
    delete_group(doomed, by=actor(request))
    return go_to(request, reverse("agent-groups"), f"Deleted the agent group “{doomed}”.")


def _disagreement(group: AgentGroup, agents: list[Agent]) -> list[str]:
    names = defaultdict(list)
    for agent in agents:
        if agent.timezone:
            names[agent.timezone].append(agent.name)
    if len(names) < 2:
        return []
    told = "; ".join(f"{zone} on {', '.join(names[zone])}" for zone in names)
    return [f"Its agents disagree about the time zone: {told}. The group uses {group.timezone}."]


def _crumbs() -> Crumbs:
    return [("Agent groups", reverse("agent-groups"))]
