"""The locks that PostgreSQL needs. SQLite has one writer anyway."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from scheduling.engine.patience import one_thread_at_a_time
from scheduling.engine.sql.rows import execute

_ENGINE_LOCK = 0x726F7461
_MIGRATION_LOCK = _ENGINE_LOCK + 1


@contextmanager
def engine_lock() -> Iterator[None]:
    """A transaction that excludes every other plan, admission and edit."""
    with one_thread_at_a_time(), transaction.atomic():  # on SQLite this takes the write lock
        if connection.vendor == "postgresql":
            execute("SELECT pg_advisory_xact_lock(%s)", _ENGINE_LOCK)
        yield


@contextmanager
def migration_lock() -> Iterator[None]:
    """Excludes other machines from migrating. SQLite has none to exclude."""
    if connection.vendor == "sqlite":
        yield
        return
    execute("SELECT pg_advisory_lock(%s)", _MIGRATION_LOCK)
    try:
        yield
    finally:
        execute("SELECT pg_advisory_unlock(%s)", _MIGRATION_LOCK)
