"""Reading a page of records with what they point at, at a cost that does not grow with the list."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django_tables2.data import TableQuerysetData


class IdsFirst(TableQuerysetData):
    """Finds a page's ids, and joins to those alone. A database would join every row first."""

    data: QuerySet[Any]

    def __init__(self, matching: QuerySet[Any], *, among: QuerySet[Any]) -> None:
        super().__init__(matching)
        self._among = among

    def __getitem__(self, page: slice) -> Any:
        if not self.data.query.select_related:
            return self.data[page]
        # Not a subquery: among many joins, PostgreSQL would apply that last.
        shown = self._among.filter(pk__in=list(self.data.values_list("pk", flat=True)[page]))
        return shown.order_by(*self.data.query.order_by)


def fetch_links(records: Sequence[Any], *names: str) -> None:
    """Of foreign keys. `prefetch_related` is slower: it writes a condition for each id."""
    for name in names if records else ():
        field = records[0]._meta.get_field(name)
        ids = [getattr(record, field.attname) for record in records]
        found = field.related_model._base_manager.in_bulk(set(ids) - {None})
        for record, pk in zip(records, ids, strict=True):
            field.set_cached_value(record, found.get(pk))
