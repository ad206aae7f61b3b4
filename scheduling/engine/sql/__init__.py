"""All of the plain SQL."""

from scheduling.engine.sql.claims import assignment_rows, claim_runs, standing, start_runs
from scheduling.engine.sql.locks import catch_engine, edit_lock, engine_lock, migration_lock
from scheduling.engine.sql.rows import (
    Row,
    add_to_tallies,
    each,
    forget_query_plans,
    insert,
    insert_chunks,
    save,
    update,
)

__all__ = [
    "Row",
    "add_to_tallies",
    "assignment_rows",
    "catch_engine",
    "claim_runs",
    "each",
    "edit_lock",
    "engine_lock",
    "forget_query_plans",
    "insert",
    "insert_chunks",
    "migration_lock",
    "save",
    "standing",
    "start_runs",
    "update",
]
