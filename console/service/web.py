"""The web server, with its heartbeat."""

import asyncio
import gc
import logging
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module

import uvicorn
from django.db import Error, connection

from console.service.spare_connections import reuse_connections
from scheduling import clock, pulse
from scheduling.engine.presence import Presence, sweep
from scheduling.models import Process
from scheduling.models.agents import HEARTBEAT

# So soon does the banner tell of a process on this machine that has died.
_SWEEP = 2

logger = logging.getLogger("rota.web")


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._leaving = asyncio.Event()

    def leave(self) -> None:
        self.should_exit = True
        self._leaving.set()

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second: a third of all that an idle Rota uses."""
        while not await self.on_tick(0):
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await self._leaving.wait()

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """uvicorn would raise each signal again as it ends, which reads as a crash."""
        return nullcontext()


def run_web(listening: socket.socket) -> None:
    presence = Presence(Process.Kind.WEB)
    presence.arrive(clock.now())
    reuse_connections()
    _load_tables_alone()
    # A closed connection is garbage in a cycle, and would linger at the threshold of commands.
    gc.set_threshold(20_000, 2, 2)
    config = uvicorn.Config(
        "console.asgi:application",
        log_config=None,
        access_log=False,
        server_header=False,
        ws="websockets-sansio",
        ws_max_size=2**16,
        ws_per_message_deflate=False,  # it takes 30 KB a socket, and a message is a few words
        # Clients must give up an idle connection first, or a request may cross its closing. A
        # private agent keeps one for 5 s, which is also uvicorn's default.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    try:
        asyncio.run(_serve(_Server(config), listening, presence))
    finally:
        with suppress(Error):
            presence.leave()


def _load_tables_alone() -> None:
    """If it can, django-tables2 loads psycopg, 10 MB, for a kind of column that no page has."""
    optional = "django.contrib.postgres.fields"
    sys.modules[optional] = None  # type: ignore[assignment]
    import_module("django_tables2")
    del sys.modules[optional]


async def _serve(server: _Server, listening: socket.socket, presence: Presence) -> None:
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGTERM, server.leave)
    loop.add_signal_handler(signal.SIGINT, (lambda: None) if pulse.supervised() else server.leave)
    heart = loop.create_task(_keep_beating(presence))
    await server.serve([listening])
    heart.cancel()


async def _keep_beating(presence: Presence) -> None:
    thread, beaten_at = ThreadPoolExecutor(1, "heartbeat"), time.monotonic()

    def look_round() -> None:
        nonlocal beaten_at
        try:
            sweep()
            if time.monotonic() - beaten_at >= HEARTBEAT.total_seconds():
                beaten_at = time.monotonic()
                presence.beat(clock.now())
        except Error as error:
            logger.warning("Cannot reach the database: %s", error)
            connection.close()

    looking = thread.submit(look_round)
    while True:
        pulse.beat()
        await asyncio.sleep(_SWEEP)
        looking = thread.submit(look_round) if looking.done() else looking
