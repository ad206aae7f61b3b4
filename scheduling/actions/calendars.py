from collections.abc import Sequence

from django.db.models import QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, Edit, about, changing
from scheduling.actions.restrictions import require_nothing_deployed_changed
from scheduling.models import Calendar, Project, Role, Schedule
from scheduling.recurrence.date_files import read_dates
from scheduling.shapes import Invalid
from scheduling.specs import CalendarSpec


def save_calendar(
    project: Project, spec: CalendarSpec, *, by: Actor, calendar: Calendar | None = None
) -> Calendar:
    """Creates a calendar, or changes `calendar` and replans the jobs that follow it."""
    with (
        changing(by, role=Role.EDITOR, within=calendar or project) as change,
        about(Calendar, spec.name),
    ):
        row = change.current(calendar) if calendar else Calendar(project=change.current(project))
        put_calendars(change, [(row, spec)])
    return row


def add_dates(calendar: Calendar, file: bytes, *, are_open: bool, by: Actor) -> int:
    """From an iCalendar or CSV file. Returns how many were new."""
    key = "open_days" if are_open else "holidays"
    held = set(getattr(calendar.spec, key))
    added = set(read_dates(file)) - held
    spec = CalendarSpec.parse(calendar.spec.dump() | {key: [str(day) for day in held | added]})
    save_calendar(calendar.project, spec, by=by, calendar=calendar)
    return len(added)


def delete_calendar(calendar: Calendar, *, by: Actor) -> None:
    with changing(by, role=Role.EDITOR, within=calendar) as change:
        remove_calendars(change, Calendar.objects.filter(pk=calendar.pk))


def put_calendars(change: Change, wishes: Sequence[tuple[Calendar, CalendarSpec]]) -> None:
    changed = change.store([Edit(row, spec) for row, spec in wishes])
    require_nothing_deployed_changed(change.actor, calendars=[row.pk for row in changed])
    change.touched.calendars.update(row.pk for row in changed)


def remove_calendars(change: Change, calendars: QuerySet[Calendar]) -> None:
    """Refused while one is in use: its schedules would start to run on holidays."""
    if user := Schedule.objects.filter(calendar__in=calendars).first():
        message = f"The schedule “{user.name}” still uses the calendar “{user.calendar}”."
        raise Invalid.at(message=message)
    change.remove(list(calendars))
