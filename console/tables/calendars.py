from django.db.models import QuerySet

from console.lists import Cell, Filters, Table
from console.tables import common
from scheduling.models import Calendar, Schedule


def rows() -> QuerySet[Calendar]:
    calendars = Calendar.objects.select_related("project")
    return calendars.annotate(schedule_count=common.count_of(Schedule, "calendar"))


class CalendarTable(Table):
    name = Cell.linked("Name", "record", sort="name", css="name")
    description = Cell.text("Description", "record.description", css="long wide muted")
    project = common.project_cell()
    holidays = Cell.text("Holidays of", "record|holiday_sources", css="long")
    schedules = Cell(
        "Schedules", "{{ record.schedule_count }}", sort="schedule_count", css="number wide"
    )
    actions = Cell.menu()


class CalendarFilters(Filters):
    project = common.project_filter()
