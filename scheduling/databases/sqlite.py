import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from scheduling.databases.errors import OWN_TABLE, DatabaseError, OwnDatabase
from scheduling.databases.session import Terms, open_plain
from scheduling.databases.urls import file_of

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection

_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_NOT_ALLOWED = (
    "This is not allowed. A read-only query cannot write or attach; other statements may attach"
    " only a plain path in quotes that is not Rota's own database"
)
_STEPS_BETWEEN_CHECKS = 10_000
# SQLite counts its wait for a lock in milliseconds, in 32 bits.
_LONGEST_WAIT = 86_400


@contextmanager
def session(url: "URL", terms: Terms) -> Iterator["Connection"]:
    file, deadline = file_of(url), monotonic() + terms.seconds
    if file and not os.path.isfile(file):  # noqa: PTH113 (Path's own raises for a closed folder)
        raise DatabaseError("The SQLite file does not exist, or may not be read.")
    with closing(_open(file, "ro" if terms.read_only else "rw", terms.seconds)) as driver:
        if _is_rotas(driver):
            raise OwnDatabase
        driver.set_progress_handler(lambda: monotonic() > deadline, _STEPS_BETWEEN_CHECKS)
        with open_plain(url, terms, creator=lambda: driver) as connection:
            if not (terms.autocommit or terms.read_only):
                # Left to itself, the driver would keep CREATE and DROP out of the transaction.
                connection.exec_driver_sql("BEGIN")
            driver.set_authorizer(_only_reads if terms.read_only else _attaches_with_care)
            yield connection


def explain(error: BaseException) -> str:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_AUTH:
        return _NOT_ALLOWED
    is_several = isinstance(error, sqlite3.ProgrammingError) and "one statement" in str(error)
    return "SQLite takes one statement at a time" if is_several else ""


def _open(file: Path | None, mode: str, seconds: float) -> sqlite3.Connection:
    address = f"{file.as_uri()}?mode={mode}" if file else ":memory:"
    wait = min(seconds, _LONGEST_WAIT)
    return sqlite3.connect(address, uri=True, timeout=wait, isolation_level=None)


def _is_rotas(driver: sqlite3.Connection) -> bool:
    return bool(
        driver.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [OWN_TABLE]).fetchall()
    )


def _only_reads(action: int, target: str | None, *_: str | None) -> int:
    # A table-valued function such as json_each asks to update the schema, and changes nothing.
    harmless = action in _READING or (action, target) == (sqlite3.SQLITE_UPDATE, "sqlite_master")
    return sqlite3.SQLITE_OK if harmless else sqlite3.SQLITE_DENY


def _attaches_with_care(action: int, name: str | None, *_: str | None) -> int:
    if action != sqlite3.SQLITE_ATTACH:
        return sqlite3.SQLITE_OK
    # A name that is computed, or a URI, cannot be checked here.
    if name is None or name.startswith("file:"):
        return sqlite3.SQLITE_DENY
    if not Path(name).is_file():
        return sqlite3.SQLITE_OK
    with closing(_open(Path(name).absolute(), "ro", 5)) as other:
        return sqlite3.SQLITE_DENY if _is_rotas(other) else sqlite3.SQLITE_OK
