from collections.abc import Sequence
from typing import Any

from django.db.models import Max, Min, OuterRef, QuerySet, Subquery

from console.lists import Cell
from console.tables import common
from console.zones import Zones
from scheduling import clock
from scheduling.engine.replan import Terms
from scheduling.models import Job, Schedule


def rows() -> QuerySet[Schedule]:
    # Not joined: every schedule would be summed up to show one page.
    jobs = Job.with_deleted.filter(schedule=OuterRef("pk")).values("schedule")
    return Schedule.objects.select_related("project", "calendar").annotate(
        job_count=common.count_of(Job, "schedule"),
        last_due_at=Subquery(jobs.annotate(at=Max("last_due_at")).values("at")),
        next_due_at=Subquery(
            jobs.filter(deleted_at=None).annotate(at=Min("next_due_at")).values("at")
        ),
    )


class ScheduleTable(common.DefinitionTable):
    project = common.project_cell()
    words = Cell("When", '{% include "schedules/words.html" with thing=record %}', css="long wide")
    zone = common.zone_cell("record|found_in:zones")
    jobs = Cell("Jobs", "{{ record.job_count }}", sort="job_count", css="number wide")
    last = Cell("Last time", "{{ record.last_due_at|moment }}", css="wide")
    next = Cell("Next time", '{% include "schedules/next.html" %}', sort="next_due_at", css="due")
    actions = Cell.menu()

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        zones, now = Zones(), clock.now()
        terms = {each.pk: Terms.of_schedule(each) for each in records}
        # No job keeps the next time of a schedule that has none.
        unassigned = {
            each.pk: zones.timing(terms[each.pk]) for each in records if not each.job_count
        }
        return super().gather(records) | {
            "zones": {pk: zones.of(each) for pk, each in terms.items()},
            "unassigned_next": {pk: timing.next_after(now) for pk, timing in unassigned.items()},
        }


class ScheduleFilters(common.DefinitionFilters):
    project = common.project_filter()
