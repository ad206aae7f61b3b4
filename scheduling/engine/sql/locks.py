"""The locks that PostgreSQL needs. SQLite has one writer anyway."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from scheduling.engine.patience import one_thread_at_a_time
from scheduling.engine.sql.rows import execute

_ENGINE_LOCK = 0x726F7461
_MIGRATION_LOCK = _ENGINE_LOCK + 1
_EDIT_LOCK = _ENGINE_LOCK + 2


@contextmanager
def engine_lock() -> Iterator[None]:
    """A transaction during which nobody else plans, admits or commits an edit.

    No edit may begin inside it: the edit lock is always taken first.
    """
    with _holding(_ENGINE_LOCK):
        yield


@contextmanager
def edit_lock(*, beside_engine: bool = False) -> Iterator[None]:
    """A transaction that excludes other edits, and has the engine's lock too.

    `beside_engine` leaves that one to `catch_engine`. Until then it must write no saved row that
    the engine writes: each would wait for the other.
    """
    with _holding(_EDIT_LOCK) if beside_engine else _holding(_EDIT_LOCK, _ENGINE_LOCK):
        yield


def catch_engine() -> None:
    """Takes the engine's lock for the rest of the transaction, so that no pass sees half of it."""
    if connection.vendor == "postgresql":
        connection.check_constraints()  # or the commit would, under the lock
        _take(_ENGINE_LOCK)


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


@contextmanager
def _holding(*locks: int) -> Iterator[None]:
    with one_thread_at_a_time(), transaction.atomic():  # on SQLite this takes the write lock
        for lock in locks if connection.vendor == "postgresql" else ():
            _take(lock)
        yield


def _take(lock: int) -> None:
    execute("SELECT pg_advisory_xact_lock(%s)", lock)
