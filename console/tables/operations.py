from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from console.lists import Cell
from console.tables import common
from scheduling.models import Job, Operation


def rows() -> QuerySet[Operation]:
    operations = Operation.objects.select_related("project")
    return operations.annotate(job_count=common.count_of(Job, "operation"))


class OperationTable(common.DefinitionTable):
    offers_run = True

    description = Cell.text("Description", "record.description", css="long wide muted")
    project = common.project_cell()
    jobs = Cell("Jobs", "{{ record.job_count }}", sort="job_count", css="number wide")
    result = common.last_result_cell()
    assign = Cell(
        "Schedule",
        '{% if "job-assign"|allowed:record %}'
        '<a class="button small" href="{{ record|url_of }}#jobs">Assign</a>{% endif %}',
    )
    actions = Cell.menu()

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        return super().gather(records) | {"latest_runs": common.latest_runs(Operation, records)}


class OperationFilters(common.DefinitionFilters):
    project = common.project_filter()
