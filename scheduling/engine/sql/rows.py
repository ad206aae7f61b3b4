"""Statements over many rows.

Rows travel as one JSON parameter, so a statement is the same size for one row or ten thousand.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, TypeVar

from django.db import connection, models
from django.db.models.expressions import RawSQL

from scheduling.messages import Chunk
from scheduling.models import Tally

Row = Mapping[str, Any]
M = TypeVar("M", bound=models.Model)


def each(values: Collection[int] | Collection[str]) -> Any:
    """For `field__in=`, clear of SQLite's limit on parameters, and of quoting thousands."""
    if connection.vendor == "sqlite" and len(values) > 100:
        return RawSQL("SELECT value FROM json_each(%s)", [_json(list(values))])
    if len(values) > 1_000 and all(isinstance(value, int) for value in values):
        return RawSQL(joined(values), [])
    return list(values)


def insert(
    model: type[models.Model],
    rows: Sequence[Row],
    *,
    or_ignore: bool = False,
    only: Sequence[str] = (),
) -> list[int]:
    """Rows have the same keys; other columns get their defaults. Returns the new ids, in order."""
    if not rows:
        return []
    given = tuple(only or rows[0])
    defaults = {
        field.column: field.get_default()
        for field in model._meta.concrete_fields
        if field.has_default() and field.column not in given
    }
    columns = ", ".join(f'"{name}"' for name in (*given, *defaults))
    conflict = "ON CONFLICT DO NOTHING" if or_ignore else ""
    made = execute(
        f"INSERT INTO {model._meta.db_table} ({columns}) "
        f"SELECT source.*{', %s' * len(defaults)} FROM {_source(model, given)} "
        f"WHERE true {conflict} RETURNING id",
        *defaults.values(),
        _table(rows, given),
    )
    return sorted(row[0] for row in made)


def update(
    model: type[models.Model],
    rows: Sequence[Row],
    *,
    where: str = "true",
    also: str = "",
    returning: str = "id",
) -> list[Any]:
    """Gives each row, found by its `id`, its own values. Returns the rows that met `where`.

    In `where` and the assignments of `also`, the stored row is `target`, the given one `source`.
    """
    if not rows:
        return []
    given = tuple(rows[0])
    assignments = ", ".join(f'"{name}" = source."{name}"' for name in given if name != "id")
    assignments += f", {also}" if also else ""
    # SQLite lets RETURNING see the target alone, and refuses its alias there.
    prefix = "" if connection.vendor == "sqlite" else "target."
    # Given an index that suits `where`, either database might read the whole JSON again for each
    # row of it. CASE hides the condition from their planners.
    by_id = "NOT INDEXED" if connection.vendor == "sqlite" else ""
    return execute(
        f"UPDATE {model._meta.db_table} AS target {by_id} "
        f"SET {assignments} FROM {_source(model, given)} "
        f"WHERE target.id = source.id AND CASE WHEN {where} THEN true ELSE false END "
        f"RETURNING {', '.join(prefix + name for name in returning.split(', '))}",
        _table(rows, given),
    )


def save(instances: Sequence[M], fields: Sequence[str] = ()) -> None:
    """Inserts the new ones, giving them ids, and updates `fields` (or all) of the others."""
    if not instances:
        return
    model = type(instances[0])
    every = [field.attname for field in model._meta.concrete_fields if not field.primary_key]
    old = [row for row in map(vars, instances) if row["id"] is not None]
    new = [instance for instance in instances if vars(instance)["id"] is None]
    update(model, [{name: row[name] for name in ("id", *(fields or every))} for row in old])
    ids, alias = insert(model, list(map(vars, new)), only=every), connection.alias
    for instance, pk in zip(new, ids, strict=True):
        vars(instance)["id"] = pk
        instance._state.adding, instance._state.db = False, alias


def forget_query_plans() -> None:
    """Once tables have grown a lot, before foreign keys are checked.

    A PostgreSQL session that knew a table when it was small reads all of it for each check.
    """
    if connection.vendor == "postgresql":
        execute("DISCARD PLANS")


def insert_chunks(chunks: Sequence[tuple[int, Chunk]]) -> None:
    """Each with its attempt's id. One that is stored already is passed over."""
    rows = [(pk, c.position, c.step, plain(c.at), c.text.encode()) for pk, c in chunks]
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(
                """INSERT INTO scheduling_logchunk (attempt_id, position, step, at, data)
                   VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING""",
                rows,
            )


def add_to_tallies(counts: Mapping[tuple[int, str], int]) -> None:
    """By project and name."""
    execute(
        f"""INSERT INTO scheduling_tally (project_id, name, value)
            SELECT source.* FROM {_source(Tally, ("project_id", "name", "value"))} WHERE true
            ON CONFLICT (project_id, name)
            DO UPDATE SET value = scheduling_tally.value + excluded.value""",
        _json([[*key, count] for key, count in counts.items()]),
    )


def execute(statement: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall()) if cursor.description else []


@cache
def _source(model: type[models.Model], columns: tuple[str, ...]) -> str:
    if connection.vendor == "sqlite":
        cells = [f"json_extract(value, '$[{i}]') AS \"{name}\"" for i, name in enumerate(columns)]
        return f"(SELECT {', '.join(cells)} FROM json_each(%s)) AS source"
    # A cast to varchar(n) would cut a long text short where an assignment refuses it.
    types = {
        field.column: "text" if field.max_length else field.db_type(connection)
        for field in model._meta.concrete_fields
    }
    cells = [f'(value ->> {i})::{types[name]} AS "{name}"' for i, name in enumerate(columns)]
    return f"(SELECT {', '.join(cells)} FROM jsonb_array_elements(%s::jsonb)) AS source"


def _table(rows: Sequence[Row], columns: tuple[str, ...]) -> str:
    cells = map(itemgetter(*columns), rows)
    return _json(list(cells if len(columns) > 1 else zip(cells)))


def _json(value: object) -> str:
    return json.dumps(
        value, default=plain, ensure_ascii=False, check_circular=False, separators=(",", ":")
    )


def plain(value: object) -> str | int:
    """As Django stores it. Its PostgreSQL sessions are in UTC."""
    if isinstance(value, datetime):
        return _utc_text(value.astimezone(UTC))
    if isinstance(value, date):
        return str(value)
    if isinstance(value, timedelta):
        microseconds = value // timedelta(microseconds=1)
        return microseconds if connection.vendor == "sqlite" else f"{microseconds} microseconds"
    raise TypeError(f"No column takes a {type(value).__name__}.")


@lru_cache(maxsize=64)  # the rows of a statement share a few times
def _utc_text(instant: datetime) -> str:
    return instant.isoformat(" ").removesuffix("+00:00")


def joined(ids: Any) -> str:
    return ", ".join(f"{pk:d}" for pk in ids)
