"""One step being run: what its runner may use, and how it is told to stop."""

import asyncio
import codecs
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from agents.brief import Brief
from agents.log import Log
from agents.masking import Masker
from agents.processes.families import Family
from agents.processes.stopping import stop
from agents.workshop import Workshop
from scheduling.listings import Listing, Synced
from scheduling.messages import STOP_GRACE, Child, ChildNews, StepResult


class Stop(NamedTuple):
    state: str
    reason: str


@dataclass(slots=True)
class Outcome:
    # A sentence; blank for success.
    failure: str = ""
    exit_code: int | None = None
    outputs: dict[str, str] = field(default_factory=dict)


class Turn:
    def __init__(
        self,
        workshop: Workshop,
        brief: Brief,
        index: int,
        result: StepResult,
        log: Log,
        masker: Masker,
        deadline: float,
    ) -> None:
        self.workshop, self.brief, self.index, self.result = workshop, brief, index, result
        self.step = brief.steps[index]
        self.stopped: Stop | None = None
        self.on_stop: Callable[[], None] | None = None
        # While it waits for a run of another operation, and where the end of that is told.
        self.child: Child | None = None
        self.child_ended: asyncio.Future[ChildNews] | None = None
        # While it waits for the engine to apply what it read from a directory, and the reply.
        self.listing: Listing | None = None
        self.synced: Synced | None = None
        self._log, self._masker, self._deadline = log, masker, deadline
        self._decoder: codecs.IncrementalDecoder | None = None

    @cached_property
    def replied(self) -> asyncio.Event:
        return asyncio.Event()

    def environment(self) -> dict[str, str]:
        zone = {"TZ": self.brief.assignment.timezone}
        return self.workshop.basics | zone | self.brief.texts(self.step)

    @property
    def time_left(self) -> timedelta:
        return timedelta(seconds=self._deadline - time.monotonic())

    def scratch_file(self, purpose: str, index: int | None = None) -> str:
        step = self.index if index is None else index
        return f"{self.workshop.scratch}/{self.brief.assignment.attempt_id}.{step}.{purpose}"

    def hear(self, data: bytes) -> None:
        self._decoder = self._decoder or codecs.getincrementaldecoder("utf-8")("replace")
        self._record(self._masker.feed(self._decoder.decode(data)))

    def say(self, line: str) -> None:
        self.flush()
        self._record(self._masker.mask(f"[{line}]\n"))

    def flush(self) -> None:
        if self._decoder:
            self._record(self._masker.feed(self._decoder.decode(b"", True)) + self._masker.flush())

    def stop(self, cause: Stop) -> None:
        if self.stopped is None:
            self.stopped = cause
            if self.on_stop:
                self.on_stop()

    def guard(self, family: Family) -> None:
        """The keeper steps in only when the agent has failed to."""
        self.workshop.keeper.watch(family, self._deadline + STOP_GRACE.total_seconds())

    def working_in(self, family: Family) -> "_Stay":
        """A stop reaches the whole family, and the block ends only once all of it has."""
        return _Stay(self, family)

    def _record(self, text: str) -> None:
        if text:
            self._log.write(self.index, text, self.workshop.now())
            self.workshop.changed(False)


class _Stay:
    def __init__(self, turn: Turn, family: Family) -> None:
        self._turn, self._family = turn, family
        self._stopping: asyncio.Task[bool] | None = None

    async def __aenter__(self) -> None:
        self._turn.on_stop = self._stop
        self._turn.guard(self._family)

    async def __aexit__(self, *_: object) -> None:
        self._turn.on_stop = None
        if self._stopping:
            await self._stopping
        self._turn.workshop.keeper.release(self._family)

    def _stop(self) -> None:
        self._stopping = asyncio.create_task(stop(self._family))
