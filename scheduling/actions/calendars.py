from collections.abc import Sequence

from django.db.models import QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, Edit, about, changing
from scheduling.actions.restrictions import require_nothing_deployed_changed
from scheduling.models import Calendar, Project, Role, Schedule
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
