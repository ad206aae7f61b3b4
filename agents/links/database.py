"""The built-in agent's link: it calls the engine itself."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import Error, connection

from scheduling import clock
from scheduling.changes import Listener, Topic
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
        self._closing = False
        self._listener = Listener([Topic.WORK]).__enter__()
        self._thread = threading.Thread(target=self._listen, args=[on_work], daemon=True)
        self._thread.start()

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
        self._closing = True
        self._listener.wake()
        self._thread.join()
        with suppress(Error):
            self._presence.leave()
        connection.close()

    def _listen(self, on_work: Callable[[], None]) -> None:
        while not self._closing:
            if self._listener.wait(3_600):
                on_work()
        self._listener.__exit__()
