"""Hands out workers. A new one must import its function again, so a burst of quick calls is
served sooner by a few workers in turn than by one each."""

import asyncio
import os
import socket
import subprocess
import time
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field

from agents.processes.helpers import start_helper
from agents.workers.handle import Worker

_LONGEST_IDLE = 3_600
# In seconds.
_STALL, _QUICK_IMPORT, _SLOW_IMPORT = 0.004, 0.03, 0.25
_CPUS = os.cpu_count() or 1


@dataclass
class _Crew:
    """The busy workers of one key, and the calls that wait for one."""

    busy: set[Worker] = field(default_factory=set)
    waiting: deque[tuple[float, asyncio.Future[Worker]]] = field(default_factory=deque)
    timer: asyncio.TimerHandle | None = None
    freed_at: float = 0

    def needs_another(self) -> bool:
        """When none has come free for as long as starting one takes, or the line moves slowly."""
        now = time.monotonic()
        if sum(each.loading and now - each.born_at < _SLOW_IMPORT for each in self.busy) >= _CPUS:
            return False
        cost = min((each.load_time for each in self.busy if each.load_time), default=0)
        patience, since = min(cost, _SLOW_IMPORT) + _STALL, self.waiting[0][0]
        stalled = now - max(self.freed_at, since) >= patience
        # A few more than the CPUs spare the agent from waiting on each reply.
        enough = 2 * _CPUS if 0 < cost < _QUICK_IMPORT and len(self.waiting) > _CPUS else _CPUS
        return len(self.busy) < enough or stalled or now - since > 4 * patience


class Pool:
    def __init__(self, most_idle: int) -> None:
        self._most_idle = most_idle
        self._loop = asyncio.get_running_loop()
        # Longest idle first, each with the time since which it has been.
        self._idle: dict[Worker, float] = {}
        self._crews: dict[Hashable, _Crew] = {}
        self._start_nursery()

    async def take(self, key: Hashable) -> Worker:
        """A worker that has served none but this key."""
        crew = self._crews.get(key) or self._crews.setdefault(key, _Crew())
        if not crew.waiting and (worker := self._find_idle(key)):
            crew.busy.add(worker)
            return worker
        turn: asyncio.Future[Worker] = self._loop.create_future()
        crew.waiting.append((time.monotonic(), turn))
        if crew.timer is None:
            self._staff(key, crew)
        worker = await turn
        if not worker.family.leader:
            worker.family.leader = (await worker.reply()).get("pid", 0)
        if not worker.family.leader:
            worker.close()
            self.give_back(worker)
            raise OSError("The agent could not start a Python process.")
        return worker

    def give_back(self, worker: Worker) -> None:
        crew = self._crews[worker.key]
        crew.freed_at = time.monotonic()
        if worker.usable and crew.waiting:
            return crew.waiting.popleft()[1].set_result(worker)
        crew.busy.remove(worker)
        self._forget_if_empty(worker.key, crew)
        if not worker.usable:
            return worker.dismiss()
        self._idle[worker] = time.monotonic()
        return self.tidy()

    def tidy(self) -> None:
        while self._idle:
            worker, since = next(iter(self._idle.items()))
            if len(self._idle) <= self._most_idle and time.monotonic() - since < _LONGEST_IDLE:
                return
            del self._idle[worker]
            worker.dismiss()

    def close(self) -> None:
        self._most_idle = 0
        self.tidy()
        self._orders.close()
        self._nursery.wait()

    def _find_idle(self, key: Hashable) -> Worker | None:
        for worker in reversed(self._idle):
            if worker.key == key and worker.still_usable():
                del self._idle[worker]
                return worker
        return None

    def _staff(self, key: Hashable, crew: _Crew) -> None:
        if crew.waiting and crew.needs_another():
            _, turn = crew.waiting.popleft()
            try:
                crew.busy.add(worker := self._fork(key))
                turn.set_result(worker)
            except OSError as error:
                turn.set_exception(error)
        crew.timer = self._loop.call_later(_STALL, self._staff, key, crew) if crew.waiting else None
        self._forget_if_empty(key, crew)

    def _forget_if_empty(self, key: Hashable, crew: _Crew) -> None:
        if not (crew.busy or crew.waiting or crew.timer):
            del self._crews[key]

    def _fork(self, key: Hashable) -> Worker:
        if self._nursery.poll() is not None:
            self._orders.close()
            self._start_nursery()
        ours, theirs = socket.socketpair()
        with theirs:
            worker = Worker(key, ours)
            try:
                socket.send_fds(self._orders, [b"."], [theirs.fileno(), worker.output.writer])
            finally:
                worker.output.let_go()
        return worker

    def _start_nursery(self) -> None:
        self._orders, theirs = socket.socketpair()
        with theirs:
            self._nursery = start_helper(
                "agents.workers.nursery", stdin=theirs, stdout=subprocess.DEVNULL
            )
