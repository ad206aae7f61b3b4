"""Breaks off a wait for PostgreSQL when no answer can come any more.

TCP's own time-outs notice a peer that has gone. They do not notice a proxy or firewall that still
takes our packets and passes none on. So when a query has waited a while, a new connection asks
whether the server is at work on it. A slow query is left alone, however long it takes.
"""

import logging
import os
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg.pq import TransactionStatus

from scheduling.threads import beside

LOOK_SECONDS = 2.0
PATIENCE_SECONDS = 6.0
_AT_WORK = """SELECT FROM pg_stat_activity WHERE pid = %s
              AND (state NOT LIKE 'idle%%' OR state_change > now() - %s * interval '1s')"""

logger = logging.getLogger("rota.database")


@dataclass
class _Watched:
    parameters: dict[str, Any]
    backend: int
    # Since when every look has found it waiting, on the monotonic clock.
    waiting_since: float | None = None


_watched: WeakKeyDictionary[psycopg.Connection[Any], _Watched] = WeakKeyDictionary()
_lock = threading.Lock()


def watch(link: psycopg.Connection[Any], parameters: dict[str, Any]) -> None:
    """For a new connection in autocommit, made with these `parameters`."""
    # Asked of the server, because a pooler gives out numbers of its own.
    ((backend,),) = link.execute("SELECT pg_backend_pid()")
    with _lock:
        _watched[link] = _Watched(parameters, backend)
        if _watchman.ident is None:
            _watchman.start()


def _keep_watch() -> None:
    while True:
        time.sleep(LOOK_SECONDS)
        _look_round()


def _look_round() -> None:
    with _lock:
        links = list(_watched.items())
    for link, watched in links:
        if not _is_waiting(link):
            watched.waiting_since = None
        elif watched.waiting_since is None:
            watched.waiting_since = time.monotonic()
        elif time.monotonic() - watched.waiting_since >= PATIENCE_SECONDS:
            # A server that cannot be asked at all is a matter for TCP's time-outs.
            with suppress(psycopg.Error, OSError):
                if not _server_is_at_work(watched) and _is_waiting(link):
                    _break_off(link)


def _is_waiting(link: psycopg.Connection[Any]) -> bool:
    return link.pgconn.transaction_status == TransactionStatus.ACTIVE


def _server_is_at_work(watched: _Watched) -> bool:
    with (
        psycopg.connect(**watched.parameters, autocommit=True) as other,
        # The new connection may go dead too, and would hold up every later look.
        beside("lifeline's own", partial(_break_off_unless_answered, other)),
    ):
        return other.execute(_AT_WORK, [watched.backend, PATIENCE_SECONDS]).rowcount > 0


def _break_off_unless_answered(link: psycopg.Connection[Any], answered: threading.Event) -> None:
    if not answered.wait(PATIENCE_SECONDS):
        with suppress(psycopg.Error, OSError):
            _break_off(link)


def _break_off(link: psycopg.Connection[Any]) -> None:
    """The waiting thread gets the error of a lost connection, and makes another."""
    logger.warning("A connection to the database has gone dead, and is given up")
    with socket.socket(fileno=os.dup(link.fileno())) as line:
        line.shutdown(socket.SHUT_RDWR)


_watchman = threading.Thread(target=_keep_watch, name="lifeline", daemon=True)
