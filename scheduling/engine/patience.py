"""How long a frozen process may keep its locks on PostgreSQL."""

from typing import Any

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

# The engine's transactions never rest for long. Edits get the longer time of the settings.
_SETTINGS = "SET idle_in_transaction_session_timeout = '3s'; SET tcp_user_timeout = '3s'"


def shorten_patience(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_SETTINGS)


def shorten_patience_everywhere() -> None:
    """For all of this process's connections, now and later."""
    connection.close()
    connection_created.connect(shorten_patience)
