from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import reswap, retarget

from console.forms import SpecForm
from console.link.lines import agent_line, worker_line
from console.lists import Empty, Listing
from console.pages.acting import Question, action, confirm, counted, toast
from console.pages.requests import actor
from console.secret_urls import own_address
from console.tables import agents as table
from scheduling.actions import agents
from scheduling.models import Agent, AgentGroup
from scheduling.specs.agents import AgentSpec, FleetSettings, FleetSpec

_EMPTY = Empty("cpu-chip", "No agents", "An agent carries out runs, on this machine or another.")
_ABOUT_AGENTS = (
    "A private agent needs no database and no open port. It is sent the secrets of the runs that"
    " it takes, from every project that its group is granted to."
)


def index(request: HttpRequest) -> HttpResponse:
    context = {
        "title": "Agents",
        "topics": "health runs",
        "every": 5,  # heartbeats announce nothing
        "listing": Listing(request, table.rows(), table.AgentTable, table.AgentFilters, _EMPTY),
        "additions": {"Add Celery fleet": reverse("fleet-new"), "Add agent": reverse("agent-new")},
    }
    return render(request, "lists/page.html", context)


def add(request: HttpRequest) -> HttpResponse:
    groups = AgentGroup.objects.exclude(agents__kind=Agent.Kind.FLEET).order_by("name")
    form = SpecForm(AgentSpec, suggested={"group": [group.name for group in groups]})
    if request.method == "POST":
        with form.receive(request.POST).showing_problems():
            agent, token = agents.add_agent(form.parse(), by=actor(request))
            page = {"title": f"Start “{agent}”", "crumbs": _crumbs(), "agent": agent}
            return render(request, "agents/added.html", page | _to_paste(request, token))
    else:
        form.fill({"group": request.GET.get("group", "")})
    words = {"title": "Add agent", "submit": "Add agent", "caution": _ABOUT_AGENTS}
    return _editor(request, form, words)


def add_fleet(request: HttpRequest) -> HttpResponse:
    form = SpecForm(FleetSpec)
    if request.method == "POST":
        with form.receive(request.POST).showing_problems():
            fleet = agents.add_fleet(form.parse(), by=actor(request))
            messages.success(request, f"Added the fleet “{fleet}”.")
            return redirect("fleet-edit", fleet.pk)
    else:
        form.fill({"queue": FleetSettings().queue, "capacity": FleetSettings().capacity})
    about = "Each run is handed to a Celery queue. Its worker reports back as a private agent does."
    return _editor(request, form, {"title": "Add Celery fleet", "submit": "Add", "caution": about})


def edit_fleet(request: HttpRequest, pk: int) -> HttpResponse:
    fleet, form = get_object_or_404(Agent, pk=pk, kind=Agent.Kind.FLEET), SpecForm(FleetSettings)
    if request.method == "POST":
        with form.receive(request.POST).showing_problems():
            agents.change_fleet(fleet, form.parse(), by=actor(request))
            messages.success(request, f"Saved the fleet “{fleet}”.")
            return redirect("agents")
    else:
        form.fill({"queue": fleet.queue, "capacity": fleet.capacity})
    kept = "Leave the broker's URL blank to keep it."
    page = {
        "title": f"Celery fleet “{fleet}”",
        "description": kept if fleet.broker else "It was revoked. A broker's URL brings it back.",
        "submit": "Save",
        "line": worker_line(own_address(request), fleet),
    }
    return _editor(request, form, page)


@action
def toggle(request: HttpRequest, pk: int) -> HttpResponse:
    agent, can = get_object_or_404(Agent, pk=pk), request.GET.get("to") == "on"
    agents.set_can_run_jobs(agent, can, by=actor(request))
    effect = "can run jobs" if can else "finishes what it has, and takes nothing new"
    return toast(request, f"“{agent}” {effect}.")


@action
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    agent = get_object_or_404(Agent, pk=pk)
    text = f"It loses its access at once. {_losses(agent)}"
    confirm(request, Question(f"Revoke “{agent}”?", text, "Revoke", destructive=True))
    agents.revoke(agent, by=actor(request))
    return toast(request, f"Revoked “{agent}”.")


@action
def new_token(request: HttpRequest, pk: int) -> HttpResponse:
    agent = get_object_or_404(Agent, pk=pk)
    text = f"Any earlier token stops working at once. {_losses(agent)}"
    confirm(request, Question(f"Give “{agent}” a new token?", text, "Make a new token"))
    paste = _to_paste(request, agents.replace_token(agent, by=actor(request)))
    dialog = render(request, "agents/token.html", {"agent": agent, **paste})
    return reswap(retarget(dialog, "#dialog"), "innerHTML")


def _losses(agent: Agent) -> str:
    running = agent.attempts.filter(finished_at=None).count()
    return f"It is running {counted(running, 'run')}, which will count as lost." if running else ""


def _editor(request: HttpRequest, form: SpecForm[Any], page: dict[str, str]) -> HttpResponse:
    form.inputs.pop("broker", None)  # write-only, even in a form that is refused
    context = {**page, "crumbs": _crumbs(), "back": reverse("agents"), "form": form}
    return render(request, "agents/editor.html", context, status=422 if form.errors else 200)


def _crumbs() -> list[tuple[str, str]]:
    return [("Agents", reverse("agents"))]


def _to_paste(request: HttpRequest, token: str) -> dict[str, object]:
    url = own_address(request)
    return {"line": agent_line(url, token), "is_plain": not url.startswith("https:")}
