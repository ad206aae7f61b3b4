import math
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from scheduling.databases.errors import OWN_TABLE, OwnDatabase
from scheduling.databases.session import Terms, open_plain

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection

_CONNECT_SECONDS = 10
# How long the server has to report its own timeout before the line is cut.
_GRACE_SECONDS = 2
_LONGEST_TIMEOUT_MS = 2**31 - 1
_PREPARE = """
    SELECT EXISTS (SELECT FROM pg_catalog.pg_class WHERE relname = :own_table),
           set_config('statement_timeout', :milliseconds, :in_transaction),
           set_config('TimeZone', coalesce(:zone, current_setting('TimeZone')), :in_transaction)"""


@contextmanager
def session(url: "URL", terms: Terms) -> Iterator["Connection"]:
    from sqlalchemy import text

    if url.get_driver_name().startswith("psycopg") and "connect_timeout" not in url.query:
        seconds = math.ceil(min(terms.seconds, _CONNECT_SECONDS))
        url = url.update_query_dict({"connect_timeout": str(seconds)})
    with open_plain(url, terms) as connection, _cut_off(connection, terms.seconds):
        if terms.read_only:
            connection.exec_driver_sql("SET TRANSACTION READ ONLY")
        facts = {
            "own_table": OWN_TABLE,
            "milliseconds": str(min(math.ceil(terms.seconds * 1_000), _LONGEST_TIMEOUT_MS)),
            "zone": terms.zone or None,
            "in_transaction": not terms.autocommit,
        }
        if connection.execute(text(_PREPARE), facts).scalar():
            raise OwnDatabase
        # A cursor takes one query and nothing else, so no COMMIT can end the read-only transaction.
        yield connection.execution_options(stream_results=terms.read_only)


def explain(error: BaseException) -> str:
    """The server's own sentence, without the statement that it quotes."""
    diagnosis = getattr(error, "diag", None)
    message = str(getattr(diagnosis, "message_primary", None) or "")
    writes = ("insert", "update", "delete", "drop", "create", "alter", "truncate", "commit", "set")
    refused = [f'syntax error at or near "{word}"' for word in writes]
    is_cursor = "DECLARE " in str(error) and message.lower() in refused
    is_several = message.startswith("cannot insert multiple commands")
    return "Only a single query that reads is allowed here" if is_cursor or is_several else message


@contextmanager
def _cut_off(connection: "Connection", seconds: float) -> Iterator[None]:
    """A frozen server enforces no timeout of its own."""
    driver: Any = connection.connection.driver_connection
    if not hasattr(driver, "fileno"):
        yield
        return
    with socket.socket(fileno=os.dup(driver.fileno())) as line:
        timer = threading.Timer(seconds + _GRACE_SECONDS, _hang_up, [line])
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _hang_up(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
