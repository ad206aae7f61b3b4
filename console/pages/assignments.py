"""Operations and schedules are assigned to each other from either side."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from console.forms.batch import BatchForm
from console.pages import editing, warnings
from console.pages.acting import action, toast
from console.pages.headings import page_of
from console.pages.job_drafts import should_wait
from console.pages.requests import actor, chosen
from console.tables import jobs as job_table
from console.templatetags.definitions import url_of
from scheduling.actions import jobs
from scheduling.models import Operation, Schedule
from scheduling.specs.batch import Batch

_MOST_SHOWN = 50


def page_with_jobs(thing: Operation | Schedule) -> dict[str, Any]:
    """What `jobs/assignments.html` needs, with the page around it."""
    other = Schedule if isinstance(thing, Operation) else Operation
    own = job_table.rows().filter(**{thing.scope.value: thing}).order_by("name")
    unassigned = other.objects.filter(project=thing.project).exclude(pk__in=own.values(other.scope))
    shown = list(own[: _MOST_SHOWN + 1])
    return page_of(thing, *shown) | {
        "jobs": shown[:_MOST_SHOWN],
        **warnings.about(shown),
        "troubles": job_table.troubles(shown),
        "has_more_jobs": len(shown) > _MOST_SHOWN,
        "candidates": unassigned.order_by("name").values_list("pk", "name"),
    }


def add_many(request: HttpRequest, pk: int) -> HttpResponse:
    schedule = get_object_or_404(Schedule.objects, pk=pk)

    def save(batch: Batch) -> Schedule:
        jobs.assign_batch(schedule, batch, by=actor(request))
        return schedule

    page = editing.changing(schedule) | {
        "title": "Add operations",
        "description": f"Each becomes a job on “{schedule}”, and they all fire together.",
        "submit": "Add to schedule",
        "aside": "jobs/palette.html",
        "scheduled": set(schedule.jobs.values_list("operation", flat=True)),
    }
    form = BatchForm(Batch, schedule.project)
    return editing.edit(request, form, initial={}, save=save, page=page)


@action
def assign(request: HttpRequest) -> HttpResponse:
    operation = chosen(
        actor(request).visible(Operation.objects.all()), request.POST.get("operation")
    )
    schedule = chosen(operation.project.schedules.all(), request.POST.get("schedule"))
    made = jobs.assign(operation.project, [(operation, schedule)], by=actor(request))
    text = f"“{operation}” now runs on “{schedule}”."
    if made and should_wait(schedule.spec, operation):
        advice = "On an interval, you may want its job to wait for the previous run, not skip."
        return toast(request, f"{text} {advice}", link=url_of(made[0], "edit"))
    return toast(request, text)
