"""The plain SQL: the engine's lock, statements over many rows, and the agent's hot path.

Rows travel as one JSON parameter, so a statement is the same size for one row or ten thousand.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, TypeVar

from django.db import connection, models, transaction
from django.db.models.expressions import RawSQL

from scheduling.engine.patience import one_thread_at_a_time
from scheduling.messages import Chunk
from scheduling.models import Run, Tally

Row = Mapping[str, Any]
M = TypeVar("M", bound=models.Model)

_ENGINE_LOCK = 0x726F7461
_MIGRATION_LOCK = _ENGINE_LOCK + 1


@contextmanager
def engine_lock() -> Iterator[None]:
    """A transaction that excludes every other plan, admission and edit."""
    with one_thread_at_a_time(), transaction.atomic():  # on SQLite this takes the write lock
        if connection.vendor == "postgresql":
            _execute("SELECT pg_advisory_xact_lock(%s)", _ENGINE_LOCK)
        yield


@contextmanager
def migration_lock() -> Iterator[None]:
    """Excludes other machines from migrating. SQLite has none to exclude."""
    if connection.vendor == "sqlite":
        yield
        return
    _execute("SELECT pg_advisory_lock(%s)", _MIGRATION_LOCK)
    try:
        yield
    finally:
        _execute("SELECT pg_advisory_unlock(%s)", _MIGRATION_LOCK)


def each(values: Collection[int] | Collection[str]) -> Any:
    """For `field__in=`, clear of SQLite's limit on parameters, and of quoting thousands."""
    if connection.vendor == "sqlite" and len(values) > 100:
        return RawSQL("SELECT value FROM json_each(%s)", [_json(list(values))])
    if len(values) > 1_000 and all(isinstance(value, int) for value in values):
        return RawSQL(_ids(values), [])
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
    made = _execute(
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
    return _execute(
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


def insert_chunks(chunks: Sequence[tuple[int, Chunk]]) -> None:
    """Each with its attempt's id. One that is stored already is passed over."""
    rows = [(pk, c.position, c.step, _plain(c.at), c.text.encode()) for pk, c in chunks]
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(
                """INSERT INTO scheduling_logchunk (attempt_id, position, step, at, data)
                   VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING""",
                rows,
            )


def add_to_tallies(counts: Mapping[tuple[int, str], int]) -> None:
    """By project and name."""
    _execute(
        f"""INSERT INTO scheduling_tally (project_id, name, value)
            SELECT source.* FROM {_source(Tally, ("project_id", "name", "value"))} WHERE true
            ON CONFLICT (project_id, name)
            DO UPDATE SET value = scheduling_tally.value + excluded.value""",
        _json([[*key, count] for key, count in counts.items()]),
    )


def claim_runs(
    agent_id: int, session: str, limit: int, now: datetime, among: Collection[int] | None
) -> list[int]:
    """Gives a new attempt to each of the group's earliest ready runs. Returns their ids.

    `start_runs` must follow in the same transaction.
    """
    skip_locked = "" if connection.vendor == "sqlite" else "FOR UPDATE SKIP LOCKED"
    allowed = "" if among is None else f"AND id IN ({_ids(among) or 'NULL'})"
    attempts = _execute(
        f"""WITH picked AS MATERIALIZED (
                SELECT id, due_at FROM scheduling_run
                WHERE agent_group_id =
                      (SELECT group_id FROM scheduling_agent WHERE id = %s AND can_run_jobs)
                  AND ready_at IS NOT NULL {allowed}
                  AND (pinned_agent_id IS NULL OR pinned_agent_id = %s)
                  AND (NOT on_primary OR EXISTS (
                      SELECT 1 FROM scheduling_agentgroup WHERE acting_primary_id = %s))
                ORDER BY ready_at, id LIMIT %s {skip_locked})
            INSERT INTO scheduling_attempt
                (run_id, number, agent_id, session, state, started_at, steps_json, log_pruned)
            SELECT id, 1 + (SELECT count(*) FROM scheduling_attempt WHERE run_id = picked.id),
                   %s, %s, 'running', %s, '[]', false
            FROM picked ORDER BY due_at, id RETURNING id""",
        *(agent_id, agent_id, agent_id, limit, agent_id, session, _plain(now)),
    )
    return [row[0] for row in attempts]


def start_runs(rows: Sequence[Row], now: datetime) -> None:
    """Marks claimed runs as running. Each has its `id`, `inputs` and `moves_mark`."""
    running = f"""state = 'running', reason_code = '', reason = '', ready_at = NULL,
                  started_at = coalesce(target.started_at, '{_plain(now)}')"""
    update(Run, rows, also=running)


def standing(agent_id: int, session: str) -> tuple[dict[int, str], bool]:
    """Each live attempt of a session, with the reason to stop it or a blank; and whether the
    agent's group keeps slots back."""
    *live, (_, _, reserved) = _execute(
        """SELECT attempt.id, run.stop_reason, -1 AS reserved
           FROM scheduling_attempt AS attempt JOIN scheduling_run AS run ON run.id = attempt.run_id
           WHERE attempt.agent_id = %s AND attempt.finished_at IS NULL AND attempt.session = %s
           UNION ALL SELECT 0, '', reserved_slots FROM scheduling_agentgroup
           WHERE id = (SELECT group_id FROM scheduling_agent WHERE id = %s)
           ORDER BY reserved""",
        *(agent_id, session, agent_id),
    )
    return {attempt_id: reason for attempt_id, reason, _ in live}, reserved > 0


def assignment_rows(attempt_ids: Collection[int]) -> list[Any]:
    """In the order of `Assignment`'s fields, and then what `briefing` needs besides."""
    if not attempt_ids:
        return []
    return _execute(
        # Look-ups, not joins: PostgreSQL would take longer to choose an order than to run it.
        f"""SELECT attempt.id, attempt.number, run.id,
                   (SELECT name FROM scheduling_project WHERE id = run.project_id),
                   (SELECT name FROM scheduling_operation WHERE id = run.operation_id),
                   (SELECT name FROM scheduling_job WHERE id = run.job_id),
                   (SELECT name FROM scheduling_environment WHERE id = run.environment_id),
                   run.due_at, run.timezone,
                   (SELECT definition FROM scheduling_revision WHERE id = run.revision_id),
                   run.request, run.inputs, run.project_id, run.operation_id, run.environment_id,
                   (SELECT timing_json FROM scheduling_plan WHERE id = run.plan_id),
                   (SELECT by_administrator FROM scheduling_revision WHERE id = run.revision_id),
                   EXISTS (SELECT 1 FROM scheduling_projectvalue WHERE project_id = run.project_id),
                   EXISTS (SELECT 1 FROM scheduling_mark WHERE operation_id = run.operation_id),
                   run.moves_mark
            FROM scheduling_attempt AS attempt JOIN scheduling_run AS run ON run.id = attempt.run_id
            WHERE attempt.id IN ({_ids(attempt_ids)}) ORDER BY attempt.id"""
    )


def _execute(statement: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall()) if cursor.description else []


def _ids(ids: Any) -> str:
    return ", ".join(f"{pk:d}" for pk in ids)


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
        value, default=_plain, ensure_ascii=False, check_circular=False, separators=(",", ":")
    )


def _plain(value: object) -> str | int:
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
