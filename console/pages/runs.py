from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from console.lists import Empty, Listing
from console.output.escapes import visible
from console.output.reader import Reader
from console.pages.acting import Question, action, confirm, toast
from console.pages.headings import crumbs_to
from console.pages.requests import actor, number
from console.pages.run_changes import since_last_success
from console.pages.sections import show_list
from console.tables import common, runs
from scheduling.actions import runs as actions
from scheduling.engine.resuming import FAULTS, stopped_at
from scheduling.messages import STOP_GRACE, StepResult
from scheduling.models import Attempt, Job, Operation, Run
from scheduling.specs.steps import Step

_EMPTY = Empty("queue-list", "No runs yet", "Each run appears here as it falls due or is started.")
_RECENT = 15
_LAST_WORDS = 3


def index(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    return show_list(
        request,
        project_id,
        title="History",
        rows=Run.objects.all(),
        table=runs.RunTable,
        filters=runs.RunFilters,
        empty=_EMPTY,
        without=common.needless(),
    )


def recent(request: HttpRequest, owner: Job | Operation) -> dict[str, Any]:
    """The runs on the page of a job or an operation, and the one whose output it shows."""
    listing = Listing(
        request,
        Run.objects.all(),
        runs.RunTable,
        runs.RunFilters,
        _EMPTY,
        within=owner,
        without=["q", "project", "operation", *common.needless()],
        page_size=_RECENT,
    )
    latest = owner.runs.filter(started_at__isnull=False).order_by("-pk").first()
    return {"latest": latest, "listing": listing}


def show(request: HttpRequest, pk: int) -> HttpResponse:
    linked = Run.objects.select_related("project", "operation", "job", "environment", "revision")
    run = get_object_or_404(linked, pk=pk)
    attempts = list(run.attempts.select_related("agent").order_by("number"))
    chosen = {each.number: each for each in attempts}.get(number(request.GET.get("attempt")) or 0)
    attempt = chosen or (attempts[-1] if attempts else None)
    results = {result.name: result for result in attempt.steps} if attempt else {}
    unreached = StepResult("", "waiting" if run.is_live else "skipped")
    owner = run.job or run.operation
    steps = run.revision.spec.steps_with(run.asked.profile)
    shown = number(request.GET.get("step"))
    context = {
        "title": f"Run #{run.pk} of {owner}",
        "crumbs": [("History", reverse("runs"))] if owner.deleted_at else crumbs_to(owner),
        # Once it has ended, only being marked as succeeded changes it.
        "topics": "runs" if run.is_live or run.state in actions.MARKABLE else "",
        "run": run,
        "attempt": attempt,
        "attempts": attempts,
        "chosen": chosen,
        "steps": [(step, results.get(step.name, unreached)) for step in steps],
        "shown_step": steps[shown - 1] if shown and shown <= len(steps) else None,
        "step_number": shown,
        "stopped": _where_it_stopped(run, steps, attempts[-1]) if attempts else None,
        "went_wrong": run.state in FAULTS,
        "changes": since_last_success(run, attempt) if attempt else None,
        "children": list(run.children.filter(parent_attempt=attempt)) if attempt else [],
        "restarts": run.operation.runs.filter(pk__gt=run.pk, restart_of=run).order_by("pk"),
        "due_elsewhere": run.timezone != timezone.get_current_timezone_name(),
    }
    return render(request, "runs/run.html", context)


def _where_it_stopped(run: Run, steps: Sequence[Step], last: Attempt) -> dict[str, Any] | None:
    if (index := stopped_at(run.state, steps, last.steps, run.settled.done)) is None:
        return None
    printed = (visible(line.text) for line, _ in Reader(last.pk, index).before().lines)
    last_words = [text for text in printed if text.strip()][-_LAST_WORDS:]
    return {"number": index + 1, "result": last.steps[index], "last_words": last_words}


@action
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    if run.is_live:
        stopping = f"Its command is told to stop, and killed after {STOP_GRACE.seconds} seconds."
        text = (
            f"{stopping if run.state == 'running' else 'It will not start.'} Later runs go ahead."
        )
        title = f"Cancel run #{run.pk} of “{run.job or run.operation}”?"
        confirm(request, Question(title, text, "Cancel run", destructive=True))
    actions.cancel(run, by=actor(request))
    return toast(request, f"Cancelled run #{run.pk}.")
