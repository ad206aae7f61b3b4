"""Takes SQLite's write lock as soon as it is free.

SQLite's own wait sleeps ever longer, up to 0.1 s at a time. In a burst, writers would idle while
the lock is free, and the one that has waited longest would be the last to get it.
"""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError

_EAGER_SECONDS, _TRY_MILLISECONDS = 0.5, 1


def begin_promptly(
    execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]
) -> Any:
    """One of a connection's `execute_wrappers`."""
    if sql == "BEGIN IMMEDIATE":
        link = context["connection"].connection
        (usual,) = link.execute("PRAGMA busy_timeout").fetchone()
        link.execute(f"PRAGMA busy_timeout = {_TRY_MILLISECONDS}")
        deadline = time.monotonic() + min(_EAGER_SECONDS, usual / 1_000)
        try:
            while time.monotonic() < deadline:
                try:
                    return execute(sql, parameters, many, context)
                except OperationalError as error:
                    if getattr(error.__cause__, "sqlite_errorcode", 0) != sqlite3.SQLITE_BUSY:
                        break
        finally:
            link.execute(f"PRAGMA busy_timeout = {usual}")
    return execute(sql, parameters, many, context)
