"""Work that the scheduler repeats, and that may fail without taking anything else with it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime

from django.db import Error, connection

from scheduling import clock
from scheduling.engine.patience import full_patience

RETRY_SECONDS = 1.0

logger = logging.getLogger("rota.scheduler")


@dataclass
class Pass:
    name: str
    work: Callable[[datetime], object]
    # The latest failure, so that one which repeats every second is logged once.
    failure: str = ""

    def run(self) -> object:
        """Returns what the work returned, or None if it failed."""
        try:
            with full_patience() if self.failure else nullcontext():
                outcome = self.work(clock.now())
        except Exception as error:
            self._note(error)
            with suppress(Error):
                connection.close()  # it may be broken; the next query opens another
            return None
        if self.failure:
            logger.info("The %s pass works again", self.name)
        self.failure = ""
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
    # On the monotonic clock.
    due: float = 0

    def run_if_due(self) -> None:
        if time.monotonic() >= self.due:
            unfinished = self.run() is True or self.failure
            self.postpone(RETRY_SECONDS if unfinished else self.every)

    def postpone(self, seconds: float) -> None:
        self.due = time.monotonic() + seconds

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """Keeps its rhythm on a thread of its own, for as long as the block lasts."""
        over = threading.Event()

        def repeat() -> None:
            while not over.wait(self.due - time.monotonic()):
                self.run_if_due()
            connection.close()

        thread = threading.Thread(target=repeat, name=self.name)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()
