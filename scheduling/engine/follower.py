"""Runs a pass beside the scheduler's loop, soon after each change that concerns it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from scheduling.changes import Listener
from scheduling.engine.chores import RETRY_SECONDS, Pass

POLL_SECONDS = 5.0
# Changes that come within this time of a turn share the next one.
GATHER_SECONDS = 0.1


@contextmanager
def following(work: Pass, listener: Listener) -> Iterator[None]:
    """For as long as the block lasts. The work returns True when there is more to do."""
    over = threading.Event()

    def follow() -> None:
        with listener:
            while not over.is_set():
                began = time.monotonic()
                more = work.run() is True
                # Resting as long as it worked leaves the lock to the scheduler and the agents.
                over.wait(max(0 if more else GATHER_SECONDS, time.monotonic() - began))
                if not more and not over.is_set():
                    listener.wait(RETRY_SECONDS if work.failure else POLL_SECONDS)
        connection.close()

    thread = threading.Thread(target=follow, name=work.name)
    thread.start()
    try:
        yield
    finally:
        over.set()
        listener.wake()
        thread.join()
