"""Lets the refreshes of open pages in a few at a time.

One piece of news makes every page ask at once. Served together they would all end last, each would
open a database connection, and a person's click would get one share in fifty of the interpreter.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

AT_ONCE = 2
# One that takes longer goes on beside the next, so that a slow page holds up no other for long.
TURN_SECONDS = 0.5
# `live.js` sends it.
_MARK = (b"rota-refresh", b"true")


class InTurns:
    def __init__(
        self, pages: Callable[..., Awaitable[None]], turn_seconds: float = TURN_SECONDS
    ) -> None:
        self._pages, self._turn_seconds = pages, turn_seconds
        self._places = asyncio.Semaphore(AT_ONCE)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if _MARK not in scope["headers"]:
            await self._pages(scope, receive, send)
            return
        async with self._places:
            answering = asyncio.ensure_future(self._pages(scope, receive, send))
            await asyncio.wait([answering], timeout=self._turn_seconds)
        await answering
