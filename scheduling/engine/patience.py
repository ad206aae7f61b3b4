"""The engine's sessions on PostgreSQL: above all, how long a frozen one may keep its locks."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

# The engine's transactions seldom rest for long. Edits get the longer time of the settings.
_SHORTEN = "SET idle_in_transaction_session_timeout = '3s'; SET tcp_user_timeout = '3s'"
_RESTORE = "RESET idle_in_transaction_session_timeout; RESET tcp_user_timeout"
# Statistics know nothing of a burst: going by them, each batch would read every live run.
_BY_INDEX = "SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off"

_is_short_everywhere = False
_asking = threading.Lock()


def tune_for_engine(connection: BaseDatabaseWrapper, **_: Any) -> None:
    _tell(connection, f"{_SHORTEN}; {_BY_INDEX}")


def tune_all_for_engine() -> None:
    """For all of this process's connections, now and later."""
    global _is_short_everywhere
    _is_short_everywhere = True
    connections.close_all()
    connection_created.connect(tune_for_engine)


@contextmanager
def full_patience() -> Iterator[None]:
    """For a second try, so that work which is slow and not frozen gets done."""
    if _is_short_everywhere:
        _tell(connections["default"], _RESTORE)
    yield
    if _is_short_everywhere:
        tune_for_engine(connections["default"])


def allow_slow_work() -> None:
    """Gives the rest of this transaction the time that an edit has."""
    _tell(connections["default"], "SET LOCAL idle_in_transaction_session_timeout TO DEFAULT")


def one_thread_at_a_time() -> AbstractContextManager[object]:
    """Around a wait for a lock. Each waiting thread of a frozen process would get its turn."""
    connection = connections["default"]
    # Inside a transaction it may hold what the other thread needs, unseen by the database.
    applies = connection.vendor == "postgresql" and not connection.in_atomic_block
    return _asking if _is_short_everywhere and applies else nullcontext()


def _tell(connection: BaseDatabaseWrapper, statements: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statements)
