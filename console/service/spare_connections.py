"""Lets a request use an earlier one's database connection.

Django runs each request in a new thread, and so would connect afresh for each. Its pool would
make requests wait for a database that is down, and for connections that have silently died.
"""

from queue import Empty, Full, LifoQueue
from typing import Any

from django.core.signals import request_finished, request_started
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

MOST_SPARES = 4
_LIFETIME_SECONDS = 60

_spares: LifoQueue[BaseDatabaseWrapper] = LifoQueue(MOST_SPARES)


def reuse_connections() -> None:
    # Django then tries a connection as a request first needs it, and replaces one that fails.
    lasting = {"CONN_MAX_AGE": _LIFETIME_SECONDS, "CONN_HEALTH_CHECKS": True}
    connections.settings[DEFAULT_DB_ALIAS].update(lasting)
    request_started.connect(_lend)
    request_finished.connect(_take_back)


def _lend(**_: Any) -> None:
    try:
        spare = _spares.get_nowait()
    except Empty:
        return
    spare.close_if_unusable_or_obsolete()
    connections[DEFAULT_DB_ALIAS] = spare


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
