"""One listener per web process, feeding the channel layer of that process."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from channels.layers import get_channel_layer
from django.core.signals import request_started

from console.live.pace import Pace
from scheduling.changes import Listener, Topic
from scheduling.changes.topics import FOR_BROWSERS
from scheduling.threads import beside

BROWSERS = "browsers"
REST_SECONDS = 0.2
REVIEW_SECONDS = 30

log = logging.getLogger("rota.web")


class Relay:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._pace = Pace()
        self._listener = Listener([*FOR_BROWSERS, Topic.SESSIONS])

    @contextmanager
    def in_background(self) -> Iterator[None]:
        request_started.connect(self._pace.count)
        try:
            with self._listener, beside("relay", self._keep_relaying, self._listener.wake):
                yield
        finally:
            request_started.disconnect(self._pace.count)

    def _keep_relaying(self, over: threading.Event) -> None:
        while not over.is_set():
            try:
                self._relay_until(time.monotonic() + REVIEW_SECONDS, over)
                self._send({"type": "review"})
            except Exception:
                log.exception("Live updates were interrupted.")
                over.wait(5)

    def _relay_until(self, deadline: float, over: threading.Event) -> None:
        while not over.is_set() and (left := deadline - time.monotonic()) > 0:
            topics = self._listener.wait(min(left, REST_SECONDS) if self._pace.held else left)
            if Topic.SESSIONS in topics:
                topics.remove(Topic.SESSIONS)
                self._send({"type": "review"})
            if topics := self._pace.release(topics, time.monotonic()):
                self._send({"type": "changed", "topics": sorted(map(str, topics))})
                # What is announced meanwhile gathers in the listener, and goes out as one.
                over.wait(REST_SECONDS)

    def _send(self, message: dict[str, Any]) -> None:
        # The in-memory layer is not thread-safe, so it is used only on the server's loop.
        sending = get_channel_layer().group_send(BROWSERS, message)
        asyncio.run_coroutine_threadsafe(sending, self._loop)
