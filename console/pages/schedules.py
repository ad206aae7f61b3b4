from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from console.forms import SpecForm
from console.lists import Empty
from console.pages import editing, job_advice, outlook, queries
from console.pages.assignments import page_with_jobs
from console.pages.requests import actor, chosen
from console.pages.sections import in_a_project, show_list
from console.tables import schedules
from scheduling.actions.schedules import save_schedule
from scheduling.models import Definition, Project, Schedule
from scheduling.specs import ScheduleSpec

_EMPTY = Empty(
    "clock",
    "No schedules yet",
    "A schedule says when. Any number of operations can share one.",
)
_FIRST_TRIGGER = {"kind": "daily", "times": ["09:00"]}


def index(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    return show_list(
        request,
        project_id,
        title="Schedules",
        rows=schedules.rows(),
        table=schedules.ScheduleTable,
        filters=schedules.ScheduleFilters,
        empty=_EMPTY,
        additions={"New schedule": "schedule-new"},
    )


def show(request: HttpRequest, pk: int) -> HttpResponse:
    schedule = get_object_or_404(Schedule.objects.select_related("project", "calendar"), pk=pk)
    context = page_with_jobs(schedule) | {"outlook": outlook.Outlook.of_saved(schedule)}
    return render(request, "schedules/schedule.html", context)


@in_a_project("New schedule")
def new(request: HttpRequest, project: Project) -> HttpResponse:
    """From inside an operation, it is assigned to that operation, and leads back there."""
    asked = request.GET.get("operation")
    inside = None if asked is None else chosen(project.operations.all(), asked)

    def save(spec: ScheduleSpec) -> Definition:
        made = save_schedule(project, spec, by=actor(request), assign_to=[inside] if inside else [])
        return inside or made

    caution = f"“{inside}” will run on this schedule once it is created." if inside else ""
    return editing.edit(
        request,
        _form(project),
        initial={"triggers": [_FIRST_TRIGGER], "timezone": timezone.get_current_timezone_name()},
        save=save,
        page=editing.creating("schedule", inside or project) | {"caution": caution},
        preview=outlook.preview(project),
        trial=queries.trial(project, by=actor(request)),
    )


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    schedule = get_object_or_404(Schedule.objects, pk=pk)
    return editing.edit(
        request,
        _form(schedule.project),
        initial=schedule.spec.dump(),
        save=lambda spec: save_schedule(
            schedule.project, spec, by=actor(request), schedule=schedule
        ),
        page=editing.changing(schedule),
        preview=outlook.preview(schedule.project, schedule),
        advice=job_advice.on_schedule(schedule, actor(request)),
        trial=queries.trial(schedule.project, schedule, by=actor(request)),
    )


def _form(project: Project) -> SpecForm[ScheduleSpec]:
    return SpecForm(
        ScheduleSpec,
        choices={"calendar": editing.names(project.calendars.all()), **queries.menu(project)},
        extras=queries.HELP,
        first=("name", "description", "triggers", "timezone", "start_date", "end_date", "calendar"),
    )
