"""The agent's loop: it trades results for orders, in batches, and starts what it is given."""

import asyncio
import logging
import os
import socket
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib.metadata import version
from typing import Any, TypeVar

from agents.folder import Folder
from agents.links import Dismissed, Link, TryAgain
from agents.machine import boot_id, host_timezone
from agents.outbox import Outbox
from agents.roster import Roster
from agents.users import usable
from agents.workshop import Workshop
from scheduling import pulse
from scheduling.messages import Exchange, Hello

T = TypeVar("T")

_POLL = 5
_PROGRESS = 0.15
_CHILD_POLL = 0.5
_RETRY = 1
# While there is a backlog, results gather for so long: an exchange costs as much as many runs.
_GATHER = 0.02
_SLOW = 1

logger = logging.getLogger("rota.agent")


class Agent:
    def __init__(
        self, link: Link, folder: Folder, capacity: int, users: Sequence[str] = ()
    ) -> None:
        self._users = users
        self._link, self._folder, self._capacity = link, folder, capacity
        self._loop = asyncio.get_running_loop()
        # The link has a thread to itself, so that a slow database holds up no step.
        self._thread = ThreadPoolExecutor(1, "link")
        self._workshop = Workshop(folder, capacity, self._changed, users)
        self._outbox = Outbox(folder)
        self._roster = Roster(self._workshop)
        self._due = asyncio.Event()
        self._progress_timer: asyncio.TimerHandle | None = None
        self._progress_due = False
        self._leaving = self._cut_off = False
        self._dismissal: Dismissed | None = None

    @property
    def running(self) -> int:
        return self._roster.running

    @property
    def leaving(self) -> bool:
        return self._leaving

    async def run(self) -> None:
        """Raises `Dismissed`, once its steps have been stopped."""
        try:
            if await self._greet():
                while not await self._exchange():
                    await self._rest()
            await self._ask(self._link.close)
        finally:
            self._workshop.close()
            self._thread.shutdown(wait=False)
        if self._dismissal:
            raise self._dismissal

    async def _greet(self) -> bool:
        """Returns False if it was told to leave before the engine answered."""
        machine = socket.gethostname(), self._capacity, boot_id(), host_timezone()
        program = usable(self._users), version("rota"), os.getpid()
        hello, stored = Hello(self._folder.identity, *machine, *program), self._folder.kept()
        cause = ""
        while not self._leaving:
            try:
                await self._ask(self._link.greet, hello, stored, self._woken)
            except TryAgain as error:
                if cause != str(error):
                    logger.warning("Cannot start work yet, and will keep trying. %s", error)
                cause = str(error)
                await asyncio.sleep(_RETRY)
            else:
                if cause:
                    logger.info("Reached the engine")
                self._folder.forget_all()
                return True
        return False

    def leave(self, patience: timedelta) -> None:
        """Takes no more work, and cancels what is still running after `patience`."""
        self._leaving = True
        self._loop.call_later(patience.total_seconds(), self._cancel_all)
        self._due.set()

    async def _exchange(self) -> bool:
        """Returns whether the agent is done."""
        self._due.clear()
        pulse.beat()
        if not self._workshop.keeper.alive and not self._leaving:
            logger.error("The agent's keeper process has died, so the agent stops")
            self.leave(timedelta())
        message, asked = self._message(), time.monotonic()
        try:
            orders = await self._ask(self._link.exchange, message)
        except Dismissed as error:
            self._dismissal, self._cut_off = error, True
            self.leave(timedelta())
            self._keep_results()
        except Exception as error:  # work goes on, whatever is wrong at the other end
            if not self._cut_off:
                logger.warning("Cannot reach the engine, and will keep trying: %r", error)
            self._cut_off = True
            self._keep_results()
        else:
            if self._cut_off:
                logger.info("Reached the engine again")
            self._cut_off = False
            self._outbox.delivered(message.reports)
            self._workshop.set_clock(orders.now, asked)
            self._roster.follow(orders)
            if 0 < message.free_slots == len(orders.assignments):
                await self._roster.await_lull(_GATHER)
        is_settled = self._cut_off or not self._outbox.reports
        return self._leaving and is_settled and not self._roster

    def _keep_results(self) -> None:
        self._outbox.add(self._roster.take_reports(with_progress=False))
        self._outbox.keep_results()

    def _message(self) -> Exchange:
        self._outbox.add(self._roster.take_reports(self._progress_due))
        self._progress_due = False
        return self._roster.message(self._outbox.reports, 0 if self._leaving else self._capacity)

    async def _rest(self) -> None:
        if self._cut_off:
            await asyncio.sleep(_RETRY)
        elif not self._due.is_set():
            timer = self._loop.call_later(
                _CHILD_POLL if self._roster.waits_for_children else _POLL, self._polled
            )
            await self._due.wait()
            timer.cancel()

    def _polled(self) -> None:
        self._workshop.pool.tidy()
        self._report_progress()

    def _changed(self, urgent: bool) -> None:
        if urgent:
            self._due.set()
        elif self._progress_timer is None:
            self._progress_timer = self._loop.call_later(_PROGRESS, self._report_progress)

    def _report_progress(self) -> None:
        self._progress_timer, self._progress_due = None, True
        self._due.set()

    def _woken(self) -> None:
        self._loop.call_soon_threadsafe(self._due.set)

    def _cancel_all(self) -> None:
        self._roster.cancel_all("Cancelled: its agent was shut down.")
        self._loop.call_later(1, self._cancel_all)

    async def _ask(self, function: Callable[..., T], *args: Any) -> T:
        answer = self._loop.run_in_executor(self._thread, function, *args)
        # A slow database is no reason for `serve` to restart the agent and lose its work.
        while not (await asyncio.wait([answer], timeout=_SLOW))[0]:
            pulse.beat()
            self._keep_results()
        return answer.result()
