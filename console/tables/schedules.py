from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Max, Min, Q, QuerySet

from console.lists import Cell
from console.tables import common
from scheduling import clock
from scheduling.actions.schedules import Drafts
from scheduling.engine.replan import Terms
from scheduling.models import Job, Schedule


def rows() -> QuerySet[Schedule]:
    return Schedule.objects.select_related("project", "calendar").annotate(
        job_count=common.count_of(Job, "schedule"),
        last_due_at=Max("jobs__last_due_at"),
        next_due_at=Min("jobs__next_due_at", filter=Q(jobs__deleted_at=None)),
    )


class ScheduleTable(common.DefinitionTable):
    project = common.project_cell()
    words = Cell("When", '{% include "schedules/words.html" with thing=record %}', css="long wide")
    zone = common.zone_cell()
    jobs = Cell("Jobs", "{{ record.job_count }}", sort="job_count", css="number wide")
    last = Cell("Last time", "{{ record.last_due_at|moment }}", css="wide")
    next = Cell("Next time", '{% include "schedules/next.html" %}', sort="next_due_at", css="due")
    actions = Cell.actions("components/row_actions.html")

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        return super().gather(records) | {"unassigned_next": _unassigned_next(records)}


def _unassigned_next(schedules: Sequence[Any]) -> dict[int, datetime | None]:
    """No job keeps the next time of a schedule that has none."""
    now = clock.now()
    drafts = Drafts(None, now)
    unassigned = (schedule for schedule in schedules if not schedule.job_count)
    return {each.pk: drafts.timing(Terms.of_schedule(each)).next_after(now) for each in unassigned}


class ScheduleFilters(common.DefinitionFilters):
    project = common.project_filter()
