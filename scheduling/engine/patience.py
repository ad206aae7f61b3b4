"""How long a frozen process may keep its locks on PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

# The engine's transactions seldom rest for long. Edits get the longer time of the settings.
_SHORTEN = "SET idle_in_transaction_session_timeout = '3s'; SET tcp_user_timeout = '3s'"
_RESTORE = "RESET idle_in_transaction_session_timeout; RESET tcp_user_timeout"

_is_short_everywhere = False


def shorten_patience(connection: BaseDatabaseWrapper, **_: Any) -> None:
    _tell(connection, _SHORTEN)


def shorten_patience_everywhere() -> None:
    """For all of this process's connections, now and later."""
    global _is_short_everywhere
    _is_short_everywhere = True
    connections.close_all()
    connection_created.connect(shorten_patience)


@contextmanager
def full_patience() -> Iterator[None]:
    """For a second try, so that work which is slow and not frozen gets done."""
    if _is_short_everywhere:
        _tell(connections["default"], _RESTORE)
    yield
    if _is_short_everywhere:
        shorten_patience(connections["default"])


def _tell(connection: BaseDatabaseWrapper, statements: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statements)
