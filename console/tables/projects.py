from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from console.lists import Cell
from console.tables.common import DefinitionTable, count_of, last_result_cell, latest_runs
from scheduling.models import Job, Operation, Project, Schedule


def rows() -> QuerySet[Project]:
    return Project.objects.annotate(
        operation_count=count_of(Operation, "project"),
        schedule_count=count_of(Schedule, "project"),
        job_count=count_of(Job, "project"),
    )


class ProjectTable(DefinitionTable):
    description = Cell.text("Description", "record.description", css="long wide muted")
    operations = Cell(
        "Operations", "{{ record.operation_count }}", sort="operation_count", css="number wide"
    )
    schedules = Cell(
        "Schedules", "{{ record.schedule_count }}", sort="schedule_count", css="number wide"
    )
    jobs = Cell("Jobs", "{{ record.job_count }}", sort="job_count", css="number")
    result = last_result_cell()
    actions = Cell.menu()

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        return super().gather(records) | {"latest_runs": latest_runs(Project, records)}
