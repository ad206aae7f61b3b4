from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema

from console.api import shapes
from console.api.definitions import add_basics, project_at
from console.api.gate import Noun
from console.pages.outlook import Outlook
from console.pages.requests import actor
from console.tables.schedules import ScheduleFilters
from console.zones import Zones
from scheduling import clock
from scheduling.actions import jobs, schedules
from scheduling.actions.connections import try_query
from scheduling.models import Job, Schedule
from scheduling.specs import ScheduleSpec
from scheduling.specs.batch import Batch

endpoint = Noun("Schedules")
add_basics(
    endpoint,
    Schedule,
    ScheduleSpec,
    ScheduleFilters,
    save=schedules.save_schedule,
    delete=schedules.delete_schedule,
)


class Times(Schema):
    words: str
    timezone: str
    times: list[datetime]
    foreseeable: bool = Field(description="False if it also has times that cannot be known ahead.")


@endpoint("GET /schedules/{pk}/times", "schedule", Times)
def list_schedule_times(request: HttpRequest, pk: int) -> Any:
    return _times(Outlook.of_saved(get_object_or_404(Schedule.objects, pk=pk)))


@endpoint("POST /projects/{project_id}/schedules/preview", "schedule-new", Times)
def preview_schedule(request: HttpRequest, project_id: int, spec: ScheduleSpec) -> Any:
    """Saves nothing."""
    now = clock.now()
    terms = schedules.Drafts(project_at(project_id), now).terms(spec, None)
    return _times(Outlook.of(terms, Zones(), now))


@endpoint("POST /projects/{project_id}/schedules/test", "schedule-new", dict[str, datetime])
def try_schedule_query(request: HttpRequest, project_id: int, spec: ScheduleSpec) -> Any:
    """Puts the query of an `sql` trigger, and gives the `next` time. Saves nothing."""
    project = project_at(project_id)
    timing = Zones().timing(schedules.Drafts(project, clock.now()).terms(spec, None))
    return {"next": try_query(project, timing, by=actor(request))}


@endpoint("POST /schedules/{pk}/jobs 201", "schedule-add job-assign", list[shapes.Job])
def add_operations(request: HttpRequest, pk: int, batch: Batch) -> Any:
    made = jobs.assign_batch(get_object_or_404(Schedule.objects, pk=pk), batch, by=actor(request))
    return shapes.Job.ready(Job.objects.filter(pk__in=[job.pk for job in made]).order_by("pk"))


def _times(outlook: Outlook) -> dict[str, Any]:
    timing = outlook.timing
    return {
        "words": timing.describe(),
        "timezone": timing.timezone,
        "times": [each.at for each in outlook.occurrences],
        "foreseeable": timing.foreseeable,
    }
