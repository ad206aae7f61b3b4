from collections.abc import Sequence
from typing import Any

import django_filters
from django.db.models import QuerySet

from console.lists import Cell
from console.tables import common
from scheduling.models import Cue, Job, RunState
from scheduling.releases.waiting import runs_latest_revision


def rows() -> QuerySet[Job]:
    return Job.objects.select_related(
        "project", "operation", "schedule__calendar", "environment", "plan__schedule"
    ).annotate(runs_latest_revision=runs_latest_revision())


def troubles(jobs: Sequence[Job]) -> dict[int, str]:
    """What was wrong with the last answer to each job's query, by job."""
    cues = Cue.objects.filter(job__in=jobs).exclude(problem="")
    return dict(cues.values_list("job", "problem"))


class JobTable(common.DefinitionTable):
    offers_run = True
    bulk_actions = {"Delete": "jobs-delete"}

    select = Cell.selection()
    name = Cell("Job", '{% include "jobs/name.html" %}', sort="name", css="name long")
    project = common.project_cell()
    operation = Cell.linked(
        "Operation", "record.operation", sort="operation__name", css="short extra"
    )
    environment = common.environment_cell()
    schedule = Cell(
        "Schedule",
        '<a href="{{ record.schedule|default:record|url_of }}">'
        '{% include "schedules/words.html" with thing=record %}</a>',
        css="long wide",
    )
    zone = common.zone_cell("record|zone_of")
    result = common.last_result_cell()
    next = Cell(
        "Next time", '{% include "jobs/next.html" with job=record %}', sort="next_due_at", css="due"
    )
    actions = Cell.actions("components/row_actions.html")

    class Meta:
        sequence = ("select", "switch", "name", "...")

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        latest_runs = common.latest_runs(Job, records)
        return super().gather(records) | {"latest_runs": latest_runs, "troubles": troubles(records)}


class JobFilters(common.DefinitionFilters):
    searched = (
        "name",
        "description",
        "project__name",
        "operation__name",
        "schedule__name",
        "environment__name",
    )

    project = common.project_filter()
    environment = common.environment_filter()
    result = django_filters.ChoiceFilter(
        label="Last result", empty_label="Any result", choices=RunState.choices, method="by_result"
    )

    def by_result(self, jobs: QuerySet[Job], _: str, state: str) -> QuerySet[Job]:
        return jobs.alias(result=common.latest_run(Job, "state")).filter(result=state)
