"""Lets a request use an earlier one's database connection.

Django runs each request in a new thread, and so would connect afresh for each. Its pool would
make requests wait for a database that is down, and for connections that have silently died.
"""

from contextlib import suppress
from queue import Empty, Full, LifoQueue
from selectors import EVENT_READ, PollSelector
from typing import Any

from django.core.signals import request_finished, request_started
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections
from django.db.backends.base.base import BaseDatabaseWrapper

_MOST_SPARES = 4
_LIFETIME_SECONDS = 60
_PATIENCE_SECONDS = 0.5

_spares: LifoQueue[BaseDatabaseWrapper] = LifoQueue(_MOST_SPARES)


def reuse_connections() -> None:
    request_started.connect(_lend)
    request_finished.connect(_take_back)


def _lend(**_: Any) -> None:
    if spare := _sound_spare():
        connections[DEFAULT_DB_ALIAS] = spare
    else:
        # For this one alone: the websockets' thread would not check one that it had kept.
        new = connections[DEFAULT_DB_ALIAS]
        new.settings_dict = new.settings_dict | {"CONN_MAX_AGE": _LIFETIME_SECONDS}


def _sound_spare() -> BaseDatabaseWrapper | None:
    with suppress(Empty):
        spare = _spares.get_nowait()
        if spare.vendor == "sqlite" or _answers(spare):
            return spare
        while True:  # what cut one has most likely cut the others
            spare.close()
            spare = _spares.get_nowait()
    return None


def _answers(spare: BaseDatabaseWrapper) -> bool:
    """Django's own check would wait, for a silent one, until the lifeline breaks it off."""
    link = spare.connection.pgconn
    with suppress(DatabaseError), spare.wrap_database_errors, PollSelector() as selector:
        link.send_query(b"")
        selector.register(link.socket, EVENT_READ)
        while link.is_busy() and selector.select(_PATIENCE_SECONDS):
            link.consume_input()
        if not link.is_busy():
            return not link.get_result().error_message and link.get_result() is None
    return False


def _take_back(**_: Any) -> None:
    """Django's own receiver has closed it by now, if it is broken or old."""
    used = connections[DEFAULT_DB_ALIAS]
    del connections[DEFAULT_DB_ALIAS]
    if used.connection is None:
        return
    if not used.allow_thread_sharing:
        used.inc_thread_sharing()
    try:
        _spares.put_nowait(used)
    except Full:
        used.close()
