from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic
from typing import TYPE_CHECKING

from scheduling.databases import postgresql, sqlite
from scheduling.databases.confinement import within_reach
from scheduling.databases.errors import DatabaseError
from scheduling.databases.session import Terms, open_plain
from scheduling.databases.urls import parse_url, passwords_in
from scheduling.shapes import format_duration

if TYPE_CHECKING:
    from sqlalchemy import Connection

_OPENERS = {"postgresql": postgresql.session, "sqlite": sqlite.session}
_LONGEST_MESSAGE = 1_000


@contextmanager
def connect(
    url: str,
    *,
    timeout: timedelta,
    read_only: bool = False,
    autocommit: bool = False,
    zone: str = "",
) -> Iterator["Connection"]:
    """Commits when the block ends well. What the database refuses becomes a `DatabaseError`.

    On PostgreSQL and SQLite, `timeout` bounds the block and `read_only` is enforced. Elsewhere
    `read_only` only means that nothing is committed. `zone` is a PostgreSQL session's time zone.
    """
    from sqlalchemy.exc import SQLAlchemyError

    parsed, started = within_reach(parse_url(url)), monotonic()
    try:
        driver = parsed.get_dialect().import_dbapi()
    except ImportError as error:
        raise DatabaseError(
            f"The driver for {parsed.drivername} is not installed: Python lacks “{error.name}”."
        ) from None
    terms = Terms(timeout.total_seconds(), read_only, autocommit and not read_only, zone)
    try:
        with _OPENERS.get(parsed.get_backend_name(), open_plain)(parsed, terms) as connection:
            yield connection
            if not read_only:
                connection.commit()
    except (SQLAlchemyError, driver.Error) as error:
        if monotonic() - started >= terms.seconds:
            message = f"The database gave no answer within {format_duration(timeout)}."
        else:
            message = _explained(getattr(error, "orig", None) or error, url)
        raise DatabaseError(message) from None


def _explained(error: BaseException, url: str) -> str:
    message = postgresql.explain(error) or sqlite.explain(error) or str(error)
    for secret in (url, *passwords_in(url)):
        message = message.replace(secret, "***")
    return " ".join(message.replace("\0", " ").split())[:_LONGEST_MESSAGE].rstrip(".?") + "."
