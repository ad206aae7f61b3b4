from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from console.lists import Empty, Listing
from console.pages.acting import Question, action, confirm, counted, toast
from console.pages.requests import actor, number
from console.tables import tasks
from scheduling.actions.tasks import (
    comment_on_task,
    on_shelf,
    release_task,
    resolve_tasks,
    take_task,
)
from scheduling.engine.alerts.letters import log_tail
from scheduling.models import Run, Task
from scheduling.shapes import Invalid

_EMPTY = Empty(
    "check-circle",
    "Nothing needs attention",
    "A job that fails opens a task here, and closes it again when it recovers.",
)
_NONE_RESOLVED = Empty("inbox", "No resolved tasks", "Resolved tasks are kept here for 90 days.")
_TABS = {"Mine": "tasks", "All open": "tasks-open", "Resolved": "tasks-resolved"}


def index(request: HttpRequest, shelf: str = "mine") -> HttpResponse:
    rows, is_past = on_shelf(shelf, actor(request)), shelf == "resolved"
    table, empty = (tasks.ResolvedTable, _NONE_RESOLVED) if is_past else (tasks.TaskTable, _EMPTY)
    context = {
        "title": "Tasks",
        "topics": "tasks",
        "additions": {},
        "tabs": {label: reverse(route) for label, route in _TABS.items()},
        "listing": Listing(request, tasks.rows(rows), table, tasks.TaskFilters, empty),
    }
    return render(request, "lists/page.html", context)


def count(request: HttpRequest) -> HttpResponse:
    return render(request, "tasks/count.html")


def show(request: HttpRequest, pk: int, problem: str = "") -> HttpResponse:
    task = _visible(request, pk)
    run = Run.objects.filter(pk=task.run_id).first() if task.run_id else None
    context = {
        "title": task.title,
        "crumbs": [("Tasks", reverse("tasks"))],
        "topics": "tasks",
        "task": task,
        "run": run,
        "tail": log_tail(run.pk) if run else "",
        "comments": task.comments.order_by("pk"),
        "problem": problem,
    }
    if (parts := task.parts.open()).exists():
        table, filters = tasks.TaskTable, tasks.TaskFilters
        context["listing"] = Listing(
            request, tasks.rows(parts), table, filters, _EMPTY, without=["project"]
        )
    return render(request, "tasks/task.html", context, status=422 if problem else 200)


def comment(request: HttpRequest, pk: int) -> HttpResponse:
    """A refused comment is shown again at this address, which then has to answer refreshes."""
    if request.method != "POST":
        return show(request, pk)
    task = _visible(request, pk)
    try:
        comment_on_task(task, request.POST.get("comment", ""), by=actor(request))
    except Invalid as error:
        return show(request, pk, error.problems[0].message)
    return redirect("task", pk)


@action
def take(request: HttpRequest, pk: int) -> HttpResponse:
    task = _visible(request, pk)
    if task.taken_by and task.taken_by != request.user:
        text = f"{task.taken_by.username} has taken it already."
        confirm(request, Question("Take over this task?", text, "Take over"))
    take_task(task, by=actor(request))
    return toast(request, f"You have taken “{task}”.")


@action
def release(request: HttpRequest, pk: int) -> HttpResponse:
    task = _visible(request, pk)
    release_task(task, by=actor(request))
    return toast(request, f"“{task}” is back in its assignees' inboxes.")


@action
def resolve(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    ids = [pk] if pk else [each for text in request.POST.getlist("id") if (each := number(text))]
    return toast(request, f"Resolved {counted(resolve_tasks(ids, by=actor(request)), 'task')}.")


def _visible(request: HttpRequest, pk: int) -> Task:
    """A task about delivery is in no project, and so is for administrators alone."""
    rows = tasks.rows(Task.objects.select_related("project", "job"))
    return get_object_or_404(actor(request).visible(rows), pk=pk)
