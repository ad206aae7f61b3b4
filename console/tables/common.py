from collections.abc import Sequence
from typing import Any

import django_filters
from django.db.models import Count, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from console.lists import Cell, Filters, Table
from console.pages.requests import actor
from console.switches import Switches
from scheduling import clock
from scheduling.models import Definition, Environment, Pause, Run


class DefinitionTable(Table):
    switch = Cell.switch()
    name = Cell.linked("Name", "record", sort="name", css="name")

    def gather(self, records: Sequence[Any]) -> dict[str, Any]:
        return {"switches": Switches(records)}

    def order_next(self, records: QuerySet[Any], is_descending: bool) -> tuple[Any, bool]:
        """Whatever has no next time goes last, on either database."""
        due = F("next_due_at")
        order = due.desc(nulls_last=True) if is_descending else due.asc(nulls_last=True)
        return records.order_by(order), True


def project_cell() -> Cell:
    return Cell.linked("Project", "record.project", sort="project__name", css="short wide")


def zone_cell(zone: str) -> Cell:
    template = f'{{% include "schedules/zone.html" with zone={zone} %}}'
    return Cell("Zone (set by)", template, css="wide muted")


def last_result_cell() -> Cell:
    """Needs `latest_runs` gathered."""
    return Cell(
        "Last result", '{% include "runs/result.html" with run=record|found_in:latest_runs %}'
    )


def project_filter() -> django_filters.Filter:
    return django_filters.ModelChoiceFilter(
        label="Project",
        empty_label="All projects",
        queryset=lambda request: actor(request).projects().order_by("name"),
    )


def environment_filter() -> django_filters.Filter:
    return django_filters.ModelChoiceFilter(
        label="Environment",
        empty_label="All environments",
        queryset=Environment.objects.order_by("name"),
    )


def environment_cell() -> Cell:
    return Cell.text("Environment", "record.environment", css="short wide")


def needless() -> list[str]:
    """The columns and filters that would tell nothing apart."""
    return [] if Environment.objects.count() > 1 else ["environment"]


class DefinitionFilters(Filters):
    switched = django_filters.ChoiceFilter(
        label="Toggle",
        empty_label="On or off",
        choices=[("on", "Switched on"), ("off", "Switched off")],
        method="by_toggle",
    )

    def by_toggle(self, things: QuerySet[Any], _: str, position: str) -> QuerySet[Any]:
        off = Pause.objects.active(clock.now()).filter(scope=things.model.scope).values("target_id")
        return things.filter(pk__in=off) if position == "off" else things.exclude(pk__in=off)


def latest_run(kind: type[Definition], field: str) -> Subquery:
    """A field of each row's latest run: one step into an index, however long the history."""
    # As a range: given an equality, PostgreSQL may walk back through every other owner's runs.
    owner = f"{kind.scope}_id"
    runs = Run.objects.filter(**{f"{owner}__{end}": OuterRef("pk") for end in ("gte", "lte")})
    return Subquery(runs.order_by(f"-{owner}", "-pk").values(field)[:1])


def latest_runs(kind: type[Definition], things: Sequence[Definition]) -> dict[int, Run]:
    rows = kind.objects.filter(pk__in=[thing.pk for thing in things])
    runs = Run.objects.filter(pk__in=rows.values(latest=latest_run(kind, "pk")))
    return {getattr(run, f"{kind.scope}_id"): run for run in runs}


def count_of(kind: type[Definition], owner: str) -> Coalesce:
    return count_among(kind.objects.all(), owner)


def count_among(things: QuerySet[Any], owner: str) -> Coalesce:
    """How many of them each row owns. Joins would multiply when there are several."""
    owned = things.filter(**{owner: OuterRef("pk")}).values(owner)
    return Coalesce(Subquery(owned.annotate(count=Count("pk")).values("count")), 0)
