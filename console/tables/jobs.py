from collections.abc import Iterator, Sequence
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django.utils.choices import CallableChoiceIterator

from console.lists import Cell
from console.outcomes import strips
from console.pages.requests import actor
from console.tables import common
from scheduling.engine import sql
from scheduling.models import Cue, Job, Run, RunState
from scheduling.releases.waiting import runs_latest_revision
from scheduling.specs.tags import spaced

_RARE = 1_000


def rows() -> QuerySet[Job]:
    return Job.objects.select_related(
        "project", "operation", "schedule__calendar", "environment", "plan__schedule"
    ).annotate(runs_latest_revision=runs_latest_revision())


def troubles(jobs: Sequence[Job]) -> dict[int, str]:
    """What was wrong with the last answer to each job's query, by job."""
    cues = Cue.objects.filter(job__in=jobs).exclude(problem="")
    return dict(cues.values_list("job", "problem"))


class JobTable(common.DefinitionTable):
    # A screenful: each row is costly to draw, and the list is redrawn as runs end.
    page_size = 25
    offers_run = True
    bulk_actions = {verb: f"jobs-{verb.lower()}" for verb in ("Enable", "Disable", "Run", "Delete")}
    acts_on_filters = True

    select = Cell.selection()
    name = Cell("Job", '{% include "jobs/name.html" %}', sort="name", css="name long two-lines")
    project = common.project_cell()
    operation = Cell.linked(
        "Operation", "record.operation", sort="operation__name", css="short extra"
    )
    environment = common.environment_cell()
    schedule = Cell(
        "Schedule and zone", '{% include "jobs/schedule.html" %}', css="long wide two-lines"
    )
    outcomes = Cell("Last 20", '{{ record|found_in:strips|default:"" }}', css="wide")
    result = common.last_result_cell()
    next = Cell(
        "Next time",
        '{% include "jobs/next.html" with job=record %}',
        sort="next_due_at",
        css="due two-lines",
    )
    actions = Cell.menu()

    class Meta:
        sequence = ("select", "switch", "name", "...")

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        return super().gather(records) | {
            "latest_runs": common.latest_runs(Job, records),
            "strips": strips([job.pk for job in records]),
            "troubles": troubles(records),
        }


class _TagFilter(django_filters.CharFilter):
    """Takes any word, and reads its menu only to draw it."""

    @property
    def field(self) -> Any:
        field = super().field
        field.widget = forms.Select(choices=CallableChoiceIterator(self._in_use))
        return field

    def filter(self, jobs: QuerySet[Job], tag: str) -> Any:
        return jobs.filter(tags__contains=spaced(tag.lower())) if tag else jobs

    def _in_use(self) -> Iterator[tuple[str, str]]:
        yield "", "Any tag"
        jobs = actor(self.parent.request).visible(Job.objects.exclude(tags=""))
        if within := self.parent.within:
            jobs = jobs.filter(project=within.pk)
        found = jobs.values_list("tags", flat=True).distinct()
        tags = sorted({tag for text in found for tag in text.split()})
        yield from ((tag, tag) for tag in tags)


class JobFilters(common.DefinitionFilters):
    searched = (
        "name",
        "description",
        "tags",
        "project__name",
        "operation__name",
        "schedule__name",
        "environment__name",
    )

    project = common.project_filter()
    environment = common.environment_filter()
    tag = _TagFilter(label="Tag", max_length=40)
    result = django_filters.ChoiceFilter(
        label="Last result", empty_label="Any result", choices=RunState.choices, method="by_result"
    )

    def by_result(self, jobs: QuerySet[Job], _: str, state: str) -> QuerySet[Job]:
        """Finding each job's latest run is slow, so a rare state's runs narrow the jobs first."""
        owners = list(Run.objects.filter(state=state).values_list("job", flat=True)[:_RARE])
        if len(owners) < _RARE:
            jobs = jobs.filter(pk__in=sql.each(set(owners) - {None}))
        return jobs.alias(result=common.latest_run(Job, "state")).filter(result=state)
