from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any

import sqlparse
from sqlalchemy import Connection

from agents.clients.results import Result, as_text
from agents.workers.worker import StepFailed
from scheduling.databases import DatabaseError, bound, connect
from scheduling.specs import conditions
from scheduling.specs.steps import SqlStep


def perform(
    *,
    step: SqlStep,
    urls: Mapping[str, str],
    values: Mapping[str, Any],
    zone: str,
    timeout: timedelta,
    csv_path: str | None,
) -> dict[str, str]:
    """A failed check or comparison rolls the statements back."""
    opened = partial(connect, timeout=timeout, zone=zone)
    try:
        with opened(urls[step.connection], autocommit=step.autocommit) as connection:
            result = _execute(connection, step.statements, values)
            if result is None:
                if step.check or step.compare_with or step.outputs or csv_path:
                    raise StepFailed("Its last statement must be a query: its rows are needed.")
                return {}
            if csv_path:
                result.save_as_csv(csv_path)
            if step.check:
                _check(step.check, result, values)
            if step.compare_with:
                other = step.compare_connection
                with (
                    opened(urls[other], read_only=True) if other else nullcontext(connection) as it
                ):
                    _compare(result, _execute(it, [step.compare_with], values))
            return {name: as_text(result.cell(name)) for name in step.outputs}
    except DatabaseError as error:
        raise StepFailed(str(error)) from None


def _execute(
    connection: Connection, scripts: Sequence[str], values: Mapping[str, Any]
) -> Result | None:
    """Returns the last statement's rows, if it is a query."""
    dialect, result = connection.dialect.name, None
    if dialect == "sqlite":
        values = {name: _for_sqlite(value) for name, value in values.items()}
    # Elsewhere a batch may have variables of its own, and must stay whole.
    if dialect in ("sqlite", "postgresql"):
        scripts = [part for script in scripts for part in sqlparse.split(script) if _acts(part)]
    for number, statement in enumerate(scripts, 1):
        try:
            cursor = connection.execute(*bound(statement, values))
        except Exception:
            print(f"[Statement {number} failed]\n{statement}")
            raise
        result = Result(cursor) if cursor.returns_rows else None
        count = len(result.rows) if result else cursor.rowcount
        print(f"[Statement {number}: {'done' if count < 0 else f'{count:,} row(s)'}]")
        if result:
            result.show()
    return result


def _acts(statement: str) -> bool:
    tokens = sqlparse.lexer.tokenize(statement)  # type: ignore[no-untyped-call]
    return any(
        text.strip(" \t\n;") and kind not in sqlparse.tokens.Comment for kind, text in tokens
    )


def _for_sqlite(value: object) -> object:
    """As its own date functions write them, so that they compare rightly as text."""
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None))
    return value.isoformat() if isinstance(value, date) else value


def _check(check: str, result: Result, values: Mapping[str, Any]) -> None:
    first = result.first_row()
    about = {"rows": len(result.rows), "value": next(iter(first.values()))}
    try:
        passes = conditions.holds(check, {**values, **about, **first})
    except ValueError as error:
        raise StepFailed(f"The check “{check}” cannot be judged: {error}.") from None
    if not passes:
        seen = ", ".join(f"{name} is {as_text(cell) or 'null'}" for name, cell in about.items())
        raise StepFailed(f"The check “{check}” does not hold: {seen}.")


def _compare(result: Result, other: Result | None) -> None:
    if other is None:
        raise StepFailed("What it compares with must be a query.")
    sides = {"first": result.rows_not_in(other), "second": other.rows_not_in(result)}
    for side, extra in sides.items():
        if extra:
            print(f"[Only the {side} query gives]")
            result.show(extra)
    if any(sides.values()):
        counts = (f"{len(extra):,} row(s) only in the {side}" for side, extra in sides.items())
        raise StepFailed(f"The two queries differ: {', '.join(counts)}.")
