from datetime import UTC, datetime

from django.db import connection


def now() -> datetime:
    """The database's time, so that machines with different clocks agree."""
    if connection.vendor == "sqlite":
        return datetime.now(UTC)
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        instant: datetime = cursor.fetchone()[0]
    return instant.astimezone(UTC)
