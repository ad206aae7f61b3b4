from typing import Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from console.api.bodies import content_of, takes
from console.api.definitions import add_basics
from console.api.gate import Noun
from console.pages.requests import actor
from console.tables.calendars import CalendarFilters
from scheduling.actions import calendars
from scheduling.files.document import LARGEST_FILE
from scheduling.models import Calendar
from scheduling.specs import CalendarSpec

endpoint = Noun("Calendars")
add_basics(
    endpoint,
    Calendar,
    CalendarSpec,
    CalendarFilters,
    save=calendars.save_calendar,
    delete=calendars.delete_calendar,
)


@endpoint(
    "POST /calendars/{pk}/dates",
    "calendar-import",
    dict[str, int],
    **takes("text/calendar", "text/csv"),
)
def import_dates(request: HttpRequest, pk: int, days: Literal["closed", "open"] = "closed") -> Any:
    """Adds the dates of an iCalendar or CSV file, and says how many were `added`."""
    calendar, file = get_object_or_404(Calendar.objects, pk=pk), content_of(request, LARGEST_FILE)
    return {
        "added": calendars.add_dates(calendar, file, are_open=days == "open", by=actor(request))
    }
