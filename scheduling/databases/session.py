from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from scheduling.databases.errors import DatabaseError

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection


class Terms(NamedTuple):
    seconds: float
    read_only: bool
    autocommit: bool
    zone: str


@contextmanager
def open_plain(url: "URL", terms: Terms, **options: Any) -> Iterator["Connection"]:
    from sqlalchemy import NullPool, create_engine

    if terms.autocommit:
        options["isolation_level"] = "AUTOCOMMIT"
    try:
        engine = create_engine(url, poolclass=NullPool, hide_parameters=True, **options)
        connection = engine.connect()
    except (TypeError, ValueError):  # their messages may quote the URL
        raise DatabaseError("The driver does not accept the options in the URL.") from None
    with connection:
        yield connection
