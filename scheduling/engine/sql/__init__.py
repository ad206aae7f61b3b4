"""All of the plain SQL."""

from scheduling.engine.sql.claims import assignment_rows, claim_runs, standing, start_runs
from scheduling.engine.sql.locks import engine_lock, migration_lock
from scheduling.engine.sql.rows import (
    Row,
    add_to_tallies,
    each,
    insert,
    insert_chunks,
    save,
    update,
)

__all__ = [
    "Row",
    "add_to_tallies",
    "assignment_rows",
    "claim_runs",
    "each",
    "engine_lock",
    "insert",
    "insert_chunks",
    "migration_lock",
    "save",
    "standing",
    "start_runs",
    "update",
]
