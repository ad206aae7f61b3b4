"""Work that the scheduler repeats, and that may fail without taking anything else with it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db import Error, connection

from scheduling import clock
from scheduling.engine import vitals
from scheduling.engine.patience import full_patience
from scheduling.threads import beside

RETRY_SECONDS = 1.0

logger = logging.getLogger("rota.scheduler")


@dataclass
class Pass:
    name: str
    work: Callable[[datetime], object]
    # The latest failure, so that one which repeats every second is logged once.
    failure: str = ""

    def __post_init__(self) -> None:
        vitals.expect(self.name)

    def run(self) -> object:
        """Returns what the work returned, or None if it failed."""
        began, now = time.monotonic(), datetime.now(UTC)  # until the database tells its own
        try:
            with full_patience() if self.failure else nullcontext():
                outcome = self.work(now := clock.now())
        except Exception as error:
            self._note(error)
            with suppress(Error):
                connection.close()  # it may be broken; the next query opens another
            outcome = None
        else:
            if self.failure:
                logger.info("The %s pass works again", self.name)
            self.failure = ""
        vitals.note(self.name, now, time.monotonic() - began, self.failure)
        return outcome

    def _note(self, error: Exception) -> None:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        if cause != self.failure:
            message = "The %s pass failed and will be tried again: %s"
            logger.error(message, self.name, cause, exc_info=not isinstance(error, Error))
        self.failure = cause


@dataclass
class Chore(Pass):
    """A pass with a rhythm of its own. Its work returns True when there is more to do."""

    every: float = float("inf")
    # How soon it is tried again after a failure.
    retry: float = RETRY_SECONDS
    # How soon it goes on when there is more to do.
    breather: float = RETRY_SECONDS
    # On the monotonic clock.
    due: float = 0

    def run_if_due(self) -> None:
        if time.monotonic() >= self.due:
            rest = self.breather if self.run() is True else self.every
            self.postpone(self.retry if self.failure else rest)

    def postpone(self, seconds: float) -> None:
        self.due = time.monotonic() + seconds

    def in_background(self) -> AbstractContextManager[None]:
        """Keeps its rhythm on a thread of its own, for as long as the block lasts."""

        def repeat(over: threading.Event) -> None:
            while not over.wait(self.due - time.monotonic()):
                self.run_if_due()
            connection.close()

        return beside(self.name, repeat)
