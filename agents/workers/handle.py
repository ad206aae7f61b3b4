"""The agent's side of one worker."""

import asyncio
import json
import pickle
import socket
import time
import uuid
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from agents.processes.families import Family
from agents.processes.pipes import OutputPipe
from agents.workers.worker import DONE

Reply = dict[str, Any]


def _ignore(_: bytes) -> None:
    pass


class Worker:
    def __init__(self, key: Hashable, line: socket.socket) -> None:
        self.key, self.family = key, Family(uuid.uuid4().hex)
        self.output = OutputPipe(_ignore)
        self.usable = True
        # Until it has imported its first function.
        self.loading = True
        self.born_at = time.monotonic()
        self.load_time = 0.0
        self._line, self._unread = line, b""
        self._replies: deque[Reply] = deque()
        self._loop = asyncio.get_running_loop()
        self._awaited: asyncio.Future[Reply] | None = None
        self._loop.add_reader(line, self._read)

    def reply(self) -> "asyncio.Future[Reply]":
        future = self._awaited = self._loop.create_future()
        if self._replies:
            self._pass_on(self._replies.popleft())
        return future

    async def call(self, call: tuple[Any, ...], listener: Callable[[bytes], None]) -> Reply:
        self.output.listener = listener
        with suppress(OSError):  # it has died, and the reply says how
            self._line.sendall(pickle.dumps(call))
        reply = await self.reply()
        self.output.drain()
        self.output.listener = _ignore
        return reply

    def still_usable(self) -> bool:
        """It may have died since the loop last looked."""
        if self.usable:
            self._read()
        return self.usable

    def close(self) -> None:
        self.usable = False
        if self._line.fileno() >= 0:
            self._loop.remove_reader(self._line)
            self._line.close()

    def dismiss(self) -> None:
        self.close()
        self.output.close()

    def _read(self) -> None:
        try:
            heard = self._line.recv(2**16, socket.MSG_DONTWAIT)
        except BlockingIOError:
            return
        except ConnectionError:
            heard = b""
        if heard == DONE and not self._unread:
            self.loading = False
            self._pass_on({})
            return
        if not heard:
            self.close()
            self._pass_on({"exit_code": None})
        *lines, self._unread = (self._unread + heard).split(b"\n")
        for line in lines:
            with suppress(ValueError):  # half a line, from a worker that died while writing
                reply = json.loads(line.decode())
                self.loading = "pid" in reply
                if "loaded" in reply:
                    self.load_time = time.monotonic() - self.born_at
                    continue
                self.usable &= not (reply.get("spent") or "exit_code" in reply)
                self._pass_on(reply)

    def _pass_on(self, reply: Reply) -> None:
        awaited, self._awaited = self._awaited, None
        if awaited and not awaited.cancelled():
            awaited.set_result(reply)
        else:
            self._replies.append(reply)
