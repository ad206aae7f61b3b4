from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet


class Portion(NamedTuple):
    """The first of some rows, and how many there are."""

    rows: Sequence[Any]
    total: int

    @classmethod
    def of(cls, rows: QuerySet[Any], most: int) -> "Portion":
        return cls(list(rows[:most]), rows.count())

    @property
    def more(self) -> int:
        return self.total - len(self.rows)
