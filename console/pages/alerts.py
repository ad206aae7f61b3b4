from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.alert_rules import rules_in_force, try_target
from console.pages.acting import action, toast
from console.pages.headings import page_of
from console.pages.requests import actor, number
from console.pages.sections import project_tabs
from scheduling.models import Job, Project, Task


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
    thing: Any = get_object_or_404(kind, pk=pk, deleted_at=None)
    rule, address = number(request.GET.get("rule")) or 0, request.GET.get("to", "")
    tried = try_target(thing, rule, address, by=actor(request))
    if isinstance(tried, Task):
        return toast(request, "Opened a test task.", link=reverse("task", args=[tried.pk]))
    return toast(request, f"Sent a test: {tried}.")
