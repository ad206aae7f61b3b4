"""Tells connected agents that there may be orders. One that waits holds no thread."""

import asyncio
from contextlib import AbstractContextManager, suppress
from typing import Any

from console.link import desk
from scheduling.changes import Topic, on_hearing
from scheduling.engine.remote.callers import Refused

# An agent connects again at once, and has its token checked again.
_LIFETIME = 600

_waiting: set[asyncio.Event] = set()


def ringing() -> AbstractContextManager[None]:
    """One listener for all of this process's agents."""
    loop = asyncio.get_running_loop()

    def ring() -> None:
        if _waiting:
            loop.call_soon_threadsafe(_ring)

    return on_hearing(Topic.WORK, ring)


def _ring() -> None:
    for rung in _waiting:
        rung.set()


async def attend(scope: desk.Scope, receive: Any, send: Any) -> None:
    await receive()
    try:
        await desk.serve(scope, lambda _: None)
    except Refused:
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept"})
    telling = asyncio.create_task(_tell(send))
    try:
        # An agent says nothing here, so whatever comes is the end.
        with suppress(TimeoutError):
            await asyncio.wait_for(receive(), _LIFETIME)
    finally:
        telling.cancel()


async def _tell(send: Any) -> None:
    rung = asyncio.Event()
    _waiting.add(rung)
    try:
        with suppress(OSError):
            while True:  # once at the start, for what happened while it was not connected
                rung.clear()
                await send({"type": "websocket.send", "text": ""})
                await rung.wait()
    finally:
        _waiting.discard(rung)
