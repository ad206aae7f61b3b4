"""The agent's side of one worker."""

import asyncio
import json
import pickle
import socket
import time
import uuid
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from agents.processes.families import Family
from agents.processes.pipes import OutputPipe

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
        self._replies: asyncio.Queue[Reply] = asyncio.Queue()
        asyncio.get_running_loop().add_reader(line, self._read)

    async def reply(self) -> Reply:
        return await self._replies.get()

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
            asyncio.get_running_loop().remove_reader(self._line)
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
        if not heard:
            self.close()
            self._replies.put_nowait({"exit_code": None})
        *lines, self._unread = (self._unread + heard).split(b"\n")
        for line in lines:
            with suppress(ValueError):  # half a line, from a worker that died while writing
                reply = json.loads(line.decode())
                self.loading = "pid" in reply
                if "loaded" in reply:
                    self.load_time = time.monotonic() - self.born_at
                    continue
                self.usable &= not (reply.get("spent") or "exit_code" in reply)
                self._replies.put_nowait(reply)
