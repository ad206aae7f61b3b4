from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from django.db import connection

_replacements: list[Callable[[], datetime]] = []


def now() -> datetime:
    """The database's time, so that machines with different clocks agree."""
    if _replacements:
        return _replacements[-1]()
    if connection.vendor == "sqlite":
        return datetime.now(UTC)
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        instant: datetime = cursor.fetchone()[0]
    return instant.astimezone(UTC)


@contextmanager
def replaced_by(source: Callable[[], datetime]) -> Iterator[None]:
    """In every thread of this process. The demo generates its history so."""
    _replacements.append(source)
    try:
        yield
    finally:
        _replacements.pop()
