"""The numbers that a plain cron field stands for."""

import re
from functools import lru_cache
from typing import NamedTuple


class Column(NamedTuple):
    name: str
    position: int
    """In a five-field expression. Seconds borrow the minutes' place, having the same range."""
    values: range
    allowed: str

    def refuse(self, item: str, cause: str = "") -> ValueError:
        cause = cause or f"It takes {self.allowed}."
        return ValueError(f"“{item[:40]}” does not fit the {self.name} field. {cause}")


SECOND = Column("second", 0, range(60), "0 to 59")
MINUTE = Column("minute", 0, range(60), "0 to 59")
HOUR = Column("hour", 1, range(24), "0 to 23")
DAY = Column("day-of-month", 2, range(1, 32), "1 to 31, L, L-2, LW or 15W")
MONTH = Column("month", 3, range(1, 13), "1 to 12, or jan to dec")
WEEKDAY = Column("day-of-week", 4, range(7), "0 to 7, sun to sat, 5L or mon#2")

# Narrower than croniter, which also knows hashed and random values.
_VALUE = r"[0-9]{1,4}|[a-z]{3}"
_ITEM = re.compile(rf"(?:\*|({_VALUE})(?:-({_VALUE}|l))?)(?:/([0-9]{{1,4}}))?")


@lru_cache(maxsize=4_096)
def values_of(field: str, column: Column) -> tuple[int, ...]:
    return tuple(sorted({value for item in field.split(",") for value in _item(item, column)}))


def _item(item: str, column: Column) -> list[int]:
    if not (match := _ITEM.fullmatch(item)):
        raise column.refuse(item)
    low, high, step = match.groups()
    if step and not int(step):
        raise column.refuse(item, "A step is at least 1.")
    values = _expand(item, column)
    # croniter reads a range with equal ends as the whole field. Only Sunday to Sunday, 0-7, is.
    if high and high != "l" and _expand(low, column) == _expand(high, column):
        whole_week = column is WEEKDAY and high.lstrip("0") == "7" != low.lstrip("0")
        return values if whole_week else _expand(low, column)
    return values


def _expand(item: str, column: Column) -> list[int]:
    from croniter import CroniterError, croniter

    fields = ["*"] * 5
    fields[column.position] = item
    try:
        expanded = croniter.expand(" ".join(fields))[0][column.position]
    except CroniterError:
        raise column.refuse(item) from None
    return [value for value in expanded if isinstance(value, int)] or list(column.values)
