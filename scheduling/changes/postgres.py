"""Announcements on PostgreSQL: a NOTIFY channel per topic."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from django.db import connection

from scheduling.changes.topics import Topic

if TYPE_CHECKING:
    import psycopg

_PREFIX = "rota_"


def announce(topics: Collection[Topic]) -> None:
    with connection.cursor() as cursor:
        cursor.execute("; ".join(f"NOTIFY {_PREFIX}{topic}" for topic in topics))


class Subscription:
    def __init__(self, topics: frozenset[Topic]) -> None:
        self._topics = topics
        self._link: psycopg.Connection[Any] | None = None
        self.descriptor: int | None = None

    def drain(self) -> set[Topic]:
        import psycopg  # not loaded at all on SQLite

        try:
            if self._link is None:
                self._link = psycopg.connect(**connection.get_connection_params(), autocommit=True)
                self._link.execute("; ".join(f"LISTEN {_PREFIX}{t}" for t in self._topics))
                self.descriptor = self._link.fileno()
                return set(self._topics)  # anything may have happened meanwhile
            heard = self._link.notifies(timeout=0)
            return {Topic(notice.channel.removeprefix(_PREFIX)) for notice in heard}
        except psycopg.OperationalError:
            self.close()
            return set()

    def close(self) -> None:
        if self._link is not None:
            self._link.close()
        self._link = self.descriptor = None
