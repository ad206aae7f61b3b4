"""The built-in agent's link: it calls the engine itself."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from django.db import Error, connection

from scheduling import clock
from scheduling.changes import Topic, on_hearing
from scheduling.engine.exchange import exchange, greet
from scheduling.engine.presence import Presence
from scheduling.messages import Exchange, Hello, Orders, Report
from scheduling.models import Process
from scheduling.models.agents import HEARTBEAT


class DatabaseLink:
    def greet(self, hello: Hello, stored: list[Report], on_work: Callable[[], None]) -> None:
        self._presence = Presence(Process.Kind.AGENT)
        self._agent_id = greet(hello, stored, clock.now())
        self._presence.arrive(clock.now(), self._agent_id)
        self._beaten_at = time.monotonic()
        self._listening = ExitStack()
        self._listening.enter_context(on_hearing(Topic.WORK, on_work))

    def exchange(self, message: Exchange) -> Orders:
        try:
            now = clock.now()
            if time.monotonic() - self._beaten_at >= HEARTBEAT.total_seconds() / 2:
                self._presence.beat(now)
                self._beaten_at = time.monotonic()
            return exchange(self._agent_id, self._presence.token, message, now)
        except Error:
            connection.close()  # so that the next try connects afresh
            raise

    def close(self) -> None:
        self._listening.close()
        with suppress(Error):
            self._presence.leave()
        connection.close()
