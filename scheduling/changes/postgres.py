"""Announcements on PostgreSQL: a NOTIFY channel per topic."""

import time
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from django.db import connection

from scheduling.changes.topics import Topic

if TYPE_CHECKING:
    import psycopg

_PREFIX = "rota_"
# A connection that only listens would never find out that it has gone dead.
_QUIET_SECONDS = 10.0


def announce(topics: Collection[Topic]) -> None:
    with connection.cursor() as cursor:
        cursor.execute("; ".join(f"NOTIFY {_PREFIX}{topic}" for topic in topics))


class Subscription:
    def __init__(self, topics: frozenset[Topic]) -> None:
        self._topics = topics
        self._link: psycopg.Connection[Any] | None = None
        self.descriptor: int | None = None
        self._heard_at = 0.0

    @property
    def longest_wait(self) -> float:
        return 1 if self._link is None else self._heard_at + _QUIET_SECONDS - time.monotonic()

    def drain(self) -> set[Topic]:
        import psycopg  # not loaded at all on SQLite

        from scheduling import lifeline

        try:
            if self._link is None:
                parameters = connection.get_connection_params()
                self._link = psycopg.connect(**parameters, autocommit=True)
                lifeline.watch(self._link, parameters)
                self._link.execute("; ".join(f"LISTEN {_PREFIX}{t}" for t in self._topics))
                self.descriptor, self._heard_at = self._link.fileno(), time.monotonic()
                return set(self._topics)  # anything may have happened meanwhile
            if self.longest_wait <= 0:
                self._link.execute("SELECT")
                self._heard_at = time.monotonic()
            heard = self._link.notifies(timeout=0)
            return {Topic(notice.channel.removeprefix(_PREFIX)) for notice in heard}
        except psycopg.OperationalError:
            self.close()
            return set()

    def close(self) -> None:
        if self._link is not None:
            self._link.close()
        self._link = self.descriptor = None
