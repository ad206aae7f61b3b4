from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import django_filters
from django import forms
from django.db.models import F, Q, QuerySet
from django.utils.choices import CallableChoiceIterator

from console.lists import Cell, DayFilter, Filters, Table
from console.lists.fetching import fetch_links
from console.pages.requests import actor, number
from console.tables.common import environment_cell, environment_filter, project_filter
from scheduling.models import Job, Operation, RunState
from scheduling.models.projects import ProjectPart
from scheduling.models.runs import RunQuerySet

# With more to choose from, a menu holds only what is chosen, and the search finds the rest.
LONGEST_MENU = 300
_FEW = 100


class RunTable(Table):
    """Sorts only by what an index keeps in order."""

    default_sort = "-number"
    is_long = offers_run = True

    number = Cell(
        "Run",
        """<a href="{{ 'run'|path_to:record.pk }}">#{{ record.pk }}</a>""",
        sort="pk",
        css="name narrow",
    )
    state = Cell("State", "{{ record.state|state_badge }}")
    job = Cell("Job", '{% include "runs/job.html" %}', css="name plain")
    project = Cell.linked("Project", "record.project", css="short extra")
    operation = Cell.linked("Operation", "record.operation", css="short wide")
    environment = environment_cell()
    due = Cell(
        "Due",
        "{{ record.due_at|moment }} {{ record.due_at|beside:record.timezone }}",
        sort="due_at",
        css="due",
    )
    duration = Cell(
        "Took", '{% include "runs/duration.html" with work=record %}', css="number wide"
    )
    reason = Cell("Reason", '{% include "runs/reason.html" %}', css="long wide muted")
    actions = Cell.actions("runs/row_actions.html")

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        # Not joined: the database might then start from the small tables and sort the large one.
        fetch_links(records, "project", "operation", "job", "environment")
        return {}


class _PartFilter(django_filters.Filter):
    """Takes any id, since deleted things keep their history, and reads its menu only to draw it."""

    field_class = forms.IntegerField

    def __init__(self, kind: type[ProjectPart]) -> None:
        super().__init__(label=kind.scope.label, min_value=1, max_value=2**63 - 1)
        self._kind = kind

    @property
    def field(self) -> Any:
        field = super().field
        field.widget = forms.Select(choices=CallableChoiceIterator(self._by_project))
        return field

    def _by_project(self) -> Iterator[tuple[str, Any]]:
        yield "", f"All {self._kind.scope}s"
        parts = actor(self.parent.request).visible(self._kind.objects.all())
        if within := self.parent.within:
            parts = parts.filter(**{within.scope.value: within})
        elif project := number(self.parent.data.get("project")):
            parts = parts.filter(project=project)
        rows = parts.values_list("project__name", "name", "pk")
        if len(listed := list(rows[: LONGEST_MENU + 1])) > LONGEST_MENU:
            listed = list(rows.filter(pk__in=[number(self.parent.data.get(self.field_name))]))
        for owner, members in groupby(sorted(listed), itemgetter(0)):
            yield owner, [(pk, name) for _, name, pk in members]


class RunFilters(Filters):
    project = project_filter()
    environment = environment_filter()
    operation = _PartFilter(Operation)
    job = _PartFilter(Job)
    state = django_filters.ChoiceFilter(
        label="State", empty_label="Any state", choices=RunState.choices, method="by_state"
    )
    since = DayFilter("due_at", label="From")
    until = DayFilter("due_at", label="To", last=True)

    def by_state(self, runs: RunQuerySet, _: str, state: str) -> RunQuerySet:
        return runs.in_state(state)

    def search(self, runs: QuerySet[Any], _: str, text: str) -> QuerySet[Any]:
        """By number, or by name through the small tables: no index could serve a text search."""
        if (digits := text.removeprefix("#")).isascii() and digits.isdigit():
            return runs.filter(pk=int(digits))
        named = {kind: kind.with_deleted.filter(name__icontains=text) for kind in (Job, Operation)}
        jobs, operations = (
            list(rows.values_list("pk", flat=True)[:_FEW]) for rows in named.values()
        )
        if max(len(jobs), len(operations)) < _FEW:
            return runs.filter(Q(job__in=jobs) | Q(operation__in=operations))
        # Many runs match, so a page is soon full. The sums keep indexes from fetching them all.
        runs = runs.alias(any_job=F("job_id") + 0, any_operation=F("operation_id") + 0)
        return runs.filter(
            Q(any_job__in=named[Job].values("pk"))
            | Q(any_operation__in=named[Operation].values("pk"))
        )

    def default_sort(self) -> str:
        """A range of days is read from its index in this order."""
        return "-due" if self.data.get("since") or self.data.get("until") else ""
