"""Queries that the engine puts again and again.

The ORM takes ten times longer to build one than the database takes to answer it.
"""

import json
from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

_IDS = object()
_SOME_TIME, _DAY = datetime(2_000, 1, 1, tzinfo=UTC), timedelta(days=1)
_every: list["Compiled"] = []


def compile_all() -> None:
    """So that the first run need not wait for it."""
    for each in _every:
        each.compile()


def given_ids() -> Any:
    """For `field__in=` in a compiled query: the ids that it is called with."""
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [_IDS])
    return RawSQL("SELECT unnest(%s::bigint[])", [_IDS])


class Compiled:
    """Decorates a function from a time to a `values_list`, which may depend on nothing else."""

    def __init__(self, build: Callable[[datetime], QuerySet[Any, Any]]) -> None:
        self._build = build
        self._statement = ""
        _every.append(self)

    def __call__(self, time: datetime = _SOME_TIME, ids: Collection[int] = ()) -> list[Any]:
        if not self._statement:
            self.compile()
        listed = json.dumps(list(ids))
        listed = listed if connection.vendor == "sqlite" else f"{{{listed[1:-1]}}}"
        parameters = [listed if each is _IDS else each for each in self._parameters]
        for index, offset in self._offsets.items():
            parameters[index] = connection.ops.adapt_datetimefield_value(time + offset)
        with connection.cursor() as cursor:
            cursor.execute(self._statement, parameters)
            rows = cursor.fetchall()
        return list(self._compiler.results_iter([rows], tuple_expected=True)) if rows else []

    def value(self, time: datetime = _SOME_TIME) -> Any:
        """The first row's first column, or None."""
        return next((row[0] for row in self(time)), None)

    def compile(self) -> None:
        """The parameters that move with the time are found by compiling for two of them."""
        first, second = (
            self._build(time).query.get_compiler(connection=connection)
            for time in (_SOME_TIME, _SOME_TIME + _DAY)
        )
        (statement, parameters), (same, others) = first.as_sql(), second.as_sql()
        assert statement == same
        self._offsets = {
            index: datetime.fromisoformat(str(one)).replace(tzinfo=UTC) - _SOME_TIME
            for index, (one, other) in enumerate(zip(parameters, others, strict=True))
            if one != other
        }
        self._compiler, self._parameters, self._statement = first, parameters, statement


def any_of(rows: Callable[[datetime], QuerySet[Any]]) -> Compiled:
    """Its answer is true if there are such rows."""
    return Compiled(lambda time: rows(time).order_by().values_list("pk")[:1])


def least(field: str, rows: Callable[[datetime], QuerySet[Any]]) -> Compiled:
    return Compiled(lambda time: rows(time).order_by(field).values_list(field)[:1])
