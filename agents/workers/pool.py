"""The agent's side of its workers."""

import asyncio
import json
import pickle
import socket
import subprocess
import time
import uuid
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from agents.processes.families import Family
from agents.processes.helpers import start_helper
from agents.processes.pipes import OutputPipe

_LONGEST_IDLE = 3_600

Reply = dict[str, Any]


def _ignore(_: bytes) -> None:
    pass


class Worker:
    def __init__(self, key: Hashable, line: socket.socket) -> None:
        self.key, self.family = key, Family(uuid.uuid4().hex)
        self.output = OutputPipe(_ignore)
        self.usable = True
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
                reply = json.loads(line)
                self.usable &= not (reply.get("spent") or "exit_code" in reply)
                self._replies.put_nowait(reply)


class Pool:
    def __init__(self, most_idle: int) -> None:
        self._most_idle = most_idle
        # Longest idle first, each with the time since which it has been.
        self._idle: dict[Worker, float] = {}
        self._start_nursery()

    async def take(self, key: Hashable) -> Worker:
        """A worker that has served none but this key."""
        for worker in reversed(self._idle):
            if worker.key == key and worker.still_usable():
                del self._idle[worker]
                return worker
        if self._nursery.poll() is not None:
            self._orders.close()
            self._start_nursery()
        ours, theirs = socket.socketpair()
        worker = Worker(key, ours)
        try:
            socket.send_fds(self._orders, [b"."], [theirs.fileno(), worker.output.writer])
        finally:
            theirs.close()
            worker.output.listen()
        worker.family.leader = (await worker.reply()).get("pid", 0)
        if not worker.family.leader:
            _dismiss(worker)
            raise OSError("The agent could not start a Python process.")
        return worker

    def give_back(self, worker: Worker) -> None:
        if not worker.usable:
            return _dismiss(worker)
        self._idle[worker] = time.monotonic()
        return self.tidy()

    def tidy(self) -> None:
        while self._idle:
            worker, since = next(iter(self._idle.items()))
            if len(self._idle) <= self._most_idle and time.monotonic() - since < _LONGEST_IDLE:
                return
            del self._idle[worker]
            _dismiss(worker)

    def close(self) -> None:
        self._most_idle = 0
        self.tidy()
        self._orders.close()
        self._nursery.wait()

    def _start_nursery(self) -> None:
        self._orders, theirs = socket.socketpair()
        with theirs:
            self._nursery = start_helper(
                "agents.workers.nursery", stdin=theirs, stdout=subprocess.DEVNULL
            )


def _dismiss(worker: Worker) -> None:
    worker.close()
    worker.output.close()
