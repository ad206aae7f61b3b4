"""Pages of a long list, found from a row beside them: page 20,000 costs what the first does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django_tables2.rows import BoundRow

LAST = "last"
# The number is only shown, and is unknown to one who has come from the last page.
_BESIDE = re.compile(r"([0-9]{0,7})(after|before)([0-9]{1,18})")


def following(rows: QuerySet[Any], mark: Any) -> QuerySet[Any]:
    """Those after a row. Their order is by `pk`, or by one field and `pk` in one direction."""
    first = str(rows.query.order_by[0])
    field, beyond = first.lstrip("-"), "lt" if first.startswith("-") else "gt"
    past = Q(**{f"pk__{beyond}": mark.pk})
    if field == "pk":
        return rows.filter(past)
    value = getattr(mark, field)
    # The first condition is implied, but it is the one that an index can use.
    return rows.filter(Q(**{f"{field}__{beyond}e": value}), past | ~Q(**{field: value}))


@dataclass(frozen=True)
class SoughtPage:
    """What the pager reads of Django's `Page`."""

    object_list: Sequence[BoundRow]
    number: int | None
    has_previous: bool
    has_next: bool
    last_page_number = LAST

    @property
    def has_other_pages(self) -> bool:
        return self.has_previous or self.has_next

    @property
    def next_page_number(self) -> str:
        return f"{self.number + 1 if self.number else ''}after{self.object_list[-1].record.pk}"

    @property
    def previous_page_number(self) -> str:
        if self.number == 2:  # which shows new rows as they come
            return "1"
        return f"{self.number - 1 if self.number else ''}before{self.object_list[0].record.pk}"


def seek(table: Any, known: QuerySet[Any], asked: str, size: int) -> SoughtPage:
    """The first page, if the one asked for is not there. The row beside it is among `known`."""
    rows, number, skipped, is_backwards = table.data.data, None, 0, asked == LAST
    if is_backwards:
        rows = _turned(rows)
    elif (beside := _BESIDE.fullmatch(asked)) and (mark := known.filter(pk=beside[3]).first()):
        number, is_backwards = int(beside[1] or 0) or None, beside[2] == "before"
        rows = following(_turned(rows) if is_backwards else rows, mark)
    else:
        number = max(int(asked), 1) if re.fullmatch("[0-9]{1,7}", asked) else 1
        skipped = (number - 1) * size
    found = list(rows[skipped : skipped + size + 1])
    shown, has_more = [BoundRow(record, table) for record in found[:size]], len(found) > size
    if is_backwards and has_more:
        return SoughtPage(shown[::-1], number, True, asked != LAST)
    if is_backwards or not (found or number == 1):
        return seek(table, known, "1", size)
    return SoughtPage(shown, number, number != 1, has_more)


def _turned(rows: QuerySet[Any]) -> QuerySet[Any]:
    keys = map(str, rows.query.order_by)
    return rows.order_by(*(key[1:] if key.startswith("-") else f"-{key}" for key in keys))
