import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from scheduling.databases.errors import DatabaseError

if TYPE_CHECKING:
    from sqlalchemy import URL

_FORM = "A URL looks like postgresql://user:password@host/database or sqlite:////path/to/file.db."
_HOLDS_A_PASSWORD = re.compile("pass|pwd|secret|token|odbc_connect", re.IGNORECASE)


def parse_url(text: str) -> "URL":
    """Raises `DatabaseError`. Connects to nothing, and needs no driver."""
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise DatabaseError(_FORM) from None
    # The rest of the password would be taken for the host, which errors quote.
    if "@" in (url.host or "") or (url.password is None and re.match(r"[^/]*//[^/]+/.*@", text)):
        raise DatabaseError("In a URL's user or password, write @ as %40 and / as %2F.")
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    try:
        dialect = url.get_dialect()
    except (ArgumentError, ValueError):
        raise DatabaseError(f"SQLAlchemy knows no database “{url.drivername}”. {_FORM}") from None
    if dialect.is_async:
        raise DatabaseError(f"The driver {dialect.driver} is asynchronous. Choose another.")
    if dialect.name == "sqlite":
        file = file_of(url)
        if url.host or url.username or url.query or (file and not file.is_absolute()):
            raise DatabaseError("Give the file's full path alone: sqlite:////path/to/file.db.")
    return url


def file_of(url: "URL") -> Path | None:
    """Of a SQLite database. None for one in memory."""
    return Path(url.database) if url.database and url.database != ":memory:" else None


def passwords_in(text: str) -> list[str]:
    """Each spelling of what a URL must keep secret, longest first."""
    url = parse_url(text)
    found = [url.password or ""]
    for key, values in url.normalized_query.items():
        found += values if _HOLDS_A_PASSWORD.search(key) else ()
    spellings = {s for each in found for s in (each, quote(each, safe=""), quote_plus(each)) if s}
    return sorted(spellings, key=len, reverse=True)
