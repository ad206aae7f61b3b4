"""One listener per web process, feeding the channel layer of that process."""

import asyncio
import logging
import threading
import time
from typing import Any

from channels.layers import get_channel_layer
from django.core.signals import request_started

from console.live.pace import Pace
from scheduling.changes import Listener, Topic
from scheduling.changes.topics import FOR_BROWSERS

BROWSERS = "browsers"
REST_SECONDS = 0.2
REVIEW_SECONDS = 30

log = logging.getLogger("rota.web")


class Relay:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._stopping = threading.Event()
        self._pace = Pace()
        self._listener = Listener([*FOR_BROWSERS, Topic.SESSIONS])
        self._thread = threading.Thread(target=self._keep_relaying, name="relay", daemon=True)

    def __enter__(self) -> None:
        self._listener.__enter__()
        request_started.connect(self._pace.count)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        request_started.disconnect(self._pace.count)
        self._stopping.set()
        self._listener.wake()
        self._thread.join()
        self._listener.__exit__()

    def _keep_relaying(self) -> None:
        while not self._stopping.is_set():
            try:
                self._relay_until(time.monotonic() + REVIEW_SECONDS)
                self._send({"type": "review"})
            except Exception:
                log.exception("Live updates were interrupted.")
                self._stopping.wait(5)

    def _relay_until(self, deadline: float) -> None:
        while not self._stopping.is_set() and (left := deadline - time.monotonic()) > 0:
            topics = self._listener.wait(min(left, REST_SECONDS) if self._pace.held else left)
            if Topic.SESSIONS in topics:
                topics.remove(Topic.SESSIONS)
                self._send({"type": "review"})
            if topics := self._pace.release(topics, time.monotonic()):
                self._send({"type": "changed", "topics": sorted(map(str, topics))})
                # What is announced meanwhile gathers in the listener, and goes out as one.
                self._stopping.wait(REST_SECONDS)

    def _send(self, message: dict[str, Any]) -> None:
        # The in-memory layer is not thread-safe, so it is used only on the server's loop.
        sending = get_channel_layer().group_send(BROWSERS, message)
        asyncio.run_coroutine_threadsafe(sending, self._loop)
