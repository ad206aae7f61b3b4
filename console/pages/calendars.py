from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from console.forms import SpecForm
from console.lists import Empty
from console.pages import editing
from console.pages.acting import action, counted, toast
from console.pages.headings import crumbs_above
from console.pages.requests import actor, number
from console.pages.sections import in_a_project, show_list
from console.pages.year_grid import YEARS, YearGrid
from console.tables import calendars
from scheduling import clock
from scheduling.actions.calendars import add_dates, save_calendar
from scheduling.models import Calendar, Project
from scheduling.recurrence import countries, markets, subdivisions
from scheduling.shapes import Invalid
from scheduling.specs import CalendarSpec

_EMPTY = Empty(
    "calendar",
    "No calendars yet",
    "A calendar tells schedules which days are business days. Without one, Monday to Friday are.",
)


def index(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    return show_list(
        request,
        project_id,
        title="Calendars",
        rows=calendars.rows(),
        table=calendars.CalendarTable,
        filters=calendars.CalendarFilters,
        empty=_EMPTY,
        additions={"New calendar": "calendar-new"},
    )


def show(request: HttpRequest, pk: int) -> HttpResponse:
    calendar = get_object_or_404(Calendar.objects.select_related("project"), pk=pk)
    year = number(request.GET.get("year")) or 0
    context = {
        "thing": calendar,
        "title": calendar.name,
        "description": calendar.description,
        "crumbs": crumbs_above(calendar),
        "topics": "definitions",
        "grid": YearGrid(calendar.spec, year if year in YEARS else _this_year()),
        "schedules": calendar.schedules.order_by("name"),
    }
    return render(request, "calendars/calendar.html", context)


@in_a_project("New calendar")
def new(request: HttpRequest, project: Project) -> HttpResponse:
    caution = "Once it is created, you can import dates from an iCalendar or CSV file."
    return _edit(request, project, None, editing.creating("calendar", project), caution)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    calendar = get_object_or_404(Calendar.objects, pk=pk)
    caution = "Saving replans the jobs whose schedules follow this calendar."
    return _edit(request, calendar.project, calendar, editing.changing(calendar), caution)


@action
def import_dates(request: HttpRequest, pk: int) -> HttpResponse:
    calendar = get_object_or_404(Calendar.objects, pk=pk)
    if not isinstance(file := request.FILES.get("file"), UploadedFile):
        raise Invalid.at(message="Choose an iCalendar or CSV file first.")
    kind = "open" if request.POST.get("as") == "open" else "closed"
    added = add_dates(calendar, file.read(), are_open=kind == "open", by=actor(request))
    return toast(request, f"Added {counted(added, f'{kind} date')} from “{file.name}”.")


def _edit(
    request: HttpRequest,
    project: Project,
    calendar: Calendar | None,
    page: dict[str, Any],
    caution: str,
) -> HttpResponse:
    initial = calendar.spec.dump() if calendar else {}
    country = request.POST.get("country", initial.get("country", ""))
    choices = {
        "country": countries(),
        "subdivision": subdivisions(country) if country in countries() else {},
        "market": markets(),
    }
    return editing.edit(
        request,
        SpecForm(CalendarSpec, choices=choices, dependants={"country": "subdivision"}),
        initial=initial,
        save=lambda spec: save_calendar(project, spec, by=actor(request), calendar=calendar),
        page=page | {"caution": caution},
        preview=editing.Preview("calendars/draft.html", _draft_year),
    )


def _draft_year(draft: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"grid": YearGrid(CalendarSpec.parse(draft | {"name": "Preview"}), _this_year())}
    except Invalid as error:
        return editing.obstacles(error)


def _this_year() -> int:
    return timezone.localdate(clock.now()).year
