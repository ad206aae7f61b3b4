from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.alert_rules import TASK, rules_in_force
from console.pages.acting import action, toast
from console.pages.headings import page_of
from console.pages.requests import actor, number
from console.pages.sections import project_tabs
from scheduling.actions.alert_tests import open_test_task, send_test
from scheduling.models import Job, Project


def of_project(request: HttpRequest, project_id: int) -> HttpResponse:
    project = get_object_or_404(Project.objects, pk=project_id)
    context = page_of(project) | {
        "tabs": project_tabs(project),
        "topics": "definitions",
        "rules": rules_in_force(project),
        "jobs": project.jobs.exclude(alerts="{}").order_by("name"),
    }
    return render(request, "alerts/project.html", context)


def of_job(job: Job) -> dict[str, Any]:
    """For `alerts/rules.html` and `alerts/open_tasks.html`."""
    return {"rules": rules_in_force(job), "open_tasks": job.tasks.filter(resolved_at=None)}


@action
def test(request: HttpRequest, kind: type[Job | Project], pk: int) -> HttpResponse:
    """Only to a target that a saved rule names."""
    thing: Any = get_object_or_404(kind, pk=pk, deleted_at=None)
    shown = dict(enumerate(rules_in_force(thing))).get(number(request.GET.get("rule")) or 0)
    address = request.GET.get("to", "")
    if not shown or address not in dict(shown.targets):
        raise Http404
    project = thing.project if kind is Job else thing
    if address == TASK and shown.rule.task is not None:
        task = open_test_task(project, shown.rule.task, by=actor(request))
        return toast(request, "Opened a test task.", link=reverse("task", args=[task.pk]))
    send_test(address, by=actor(request), within=project)
    return toast(request, f"Sent a test: {dict(shown.targets)[address]}.")
