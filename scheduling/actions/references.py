from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Generic, TypeVar

from django.db import models

from scheduling.engine import sql
from scheduling.shapes import Invalid, suggestion

M = TypeVar("M", bound=models.Model)


class References(Generic[M]):
    """Finds by name what definitions refer to, in one query. Those `at_hand` are not read again."""

    def __init__(
        self,
        rows: models.QuerySet[M],
        names: Collection[str] | None = None,
        at_hand: Iterable[M] = (),
    ) -> None:
        self._at_hand = at_hand
        self._rows = rows
        self._names = names

    @cached_property
    def _by_name(self) -> dict[str, M]:
        wanted, known = self._rows, {vars(row)["name"]: row for row in self._at_hand}
        if self._names is not None:
            wanted = wanted.filter(name__in=sql.each(set(self._names) - known.keys()))
        return known | {vars(row)["name"]: row for row in wanted}

    def get(self, name: str, *path: str | int) -> M:
        if name not in self._by_name:
            hint = suggestion(name, self._rows.values_list("name", flat=True))
            kind = self._rows.model._meta.verbose_name
            raise Invalid.at(*path, message=f"There is no {kind} “{name}”.{hint}")
        return self._by_name[name]


def find(rows: models.QuerySet[M], name: str) -> M:
    return References(rows, [name]).get(name)
