from django.db import models

from scheduling.models.definition import Scope
from scheduling.models.projects import ProjectPart
from scheduling.shapes import stored, varied
from scheduling.specs import CalendarSpec, ScheduleSpec


class Calendar(ProjectPart):
    scope = Scope.CALENDAR

    @property
    def spec(self) -> CalendarSpec:
        return stored(CalendarSpec, self.definition)


class Schedule(ProjectPart):
    scope = Scope.SCHEDULE

    calendar = models.ForeignKey(Calendar, models.PROTECT, "schedules", null=True)
    # What an interval with no start of its own counts from.
    anchor = models.DateTimeField(null=True)

    @property
    def spec(self) -> ScheduleSpec:
        """Needs `calendar`: it is held as a link, so that it can be renamed."""
        spec = stored(ScheduleSpec, self.definition)
        return varied(spec, "calendar", self.calendar.name) if self.calendar else spec
