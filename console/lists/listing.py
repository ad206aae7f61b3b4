from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.core.paginator import InvalidPage
from django.db.models import QuerySet
from django.http import HttpRequest
from django_tables2 import LazyPaginator

from console.access.rules import rule_for
from console.lists.download import Download
from console.lists.fetching import IdsFirst
from console.lists.filters import Filters
from console.lists.seeking import seek
from console.lists.tables import Table
from console.pages.requests import actor
from scheduling.models import Definition, Project

PAGE_SIZE = 50


@dataclass(frozen=True)
class Empty:
    """What a list says when it has no rows."""

    symbol: str
    title: str
    text: str
    action: str = ""
    url: str = ""


class Listing:
    """The page of `records` that the address asks for. It never counts them.

    Records in projects that the viewer may not see are left out.
    `within` keeps the records of one project, operation or job. `without` names
    columns and filters that the surrounding page makes needless.
    """

    def __init__(
        self,
        request: HttpRequest,
        records: QuerySet[Any],
        table: type[Table],
        filters: type[Filters],
        empty: Empty,
        *,
        within: Definition | None = None,
        without: Collection[str] = (),
        page_size: int | None = None,
    ) -> None:
        by = actor(request)
        if records.model is Project or hasattr(records.model, "project_id"):
            records = by.visible(records, shared=table.includes_shared)
        if within:
            records = records.filter(**{within.scope.value: within})
            without = [*without, within.scope.value]
        self.bulk_actions = {
            label: route
            for label, route in table.bulk_actions.items()
            if rule_for(route).allows(by, within)
        }
        if table.bulk_actions and not self.bulk_actions:
            without = [*without, "select"]
        self.filters = filters(request.GET, records, request=request)
        self.filters.within = within
        for name in without:
            self.filters.filters.pop(name, None)
        # What a bulk action is told, to act on every page of the list.
        self.query = request.GET.copy()
        for name in without:
            self.query.pop(name, None)
        if within:
            self.query[within.scope.value] = str(within.pk)
        if request.GET.get("format") == "csv":
            raise Download(self.filters.qs)
        self.table = table(IdsFirst(self.filters.qs, among=records), exclude=without)
        self._sort(request.GET.get("sort", ""))
        page, size = request.GET.get("page", ""), page_size or table.page_size or PAGE_SIZE
        if table.is_long:
            self.table.page = seek(self.table, records, page, size)
        else:
            self._turn_to(page, size)
        self.rows = self.table.page.object_list
        self.table.facts = self.table.gather([row.record for row in self.rows])

        advice = "Try other words, or fewer filters."
        no_match = Empty("magnifying-glass", "Nothing matches", advice, "Show all", request.path)
        self.empty = no_match if any(self.filters.form.cleaned_data.values()) else empty

    @property
    def complaints(self) -> list[str]:
        fields = [field for field in self.filters.form if field.errors]
        return [f"The filter “{field.label}” was ignored. {field.errors[0]}" for field in fields]

    def _sort(self, asked: str) -> None:
        sortable = {column.name for column in self.table.columns if column.orderable}
        usual = self.filters.default_sort() or self.table.default_sort
        sort = asked if asked.removeprefix("-") in sortable else usual
        self.table.order_by = sort
        # Rows that tie would otherwise wander between pages, and between refreshes.
        records = self.table.data.data
        last_resort = "-pk" if sort.startswith("-") else "pk"
        self.table.data.data = records.order_by(*records.query.order_by, last_resort)

    def _turn_to(self, page: str, size: int) -> None:
        try:
            self.table.paginate(LazyPaginator, size, page[:7] or 1)
        except InvalidPage:
            self.table.paginate(LazyPaginator, size, 1)
