"""Runs a pass beside the scheduler's loop, soon after each change that concerns it."""

import threading
import time
from contextlib import AbstractContextManager

from django.db import connection

from scheduling.changes import Listener
from scheduling.engine.chores import RETRY_SECONDS, Pass
from scheduling.threads import beside

POLL_SECONDS = 5.0
# Changes that come within this time of a turn share the next one.
GATHER_SECONDS = 0.1


def following(work: Pass, listener: Listener) -> AbstractContextManager[None]:
    """For as long as the block lasts. The work returns True when there is more to do."""

    def follow(over: threading.Event) -> None:
        with listener:
            while not over.is_set():
                began = time.monotonic()
                more = work.run() is True
                # Resting as long as it worked leaves the lock to the scheduler and the agents.
                over.wait(max(0 if more else GATHER_SECONDS, time.monotonic() - began))
                if not more and not over.is_set():
                    listener.wait(RETRY_SECONDS if work.failure else POLL_SECONDS)
        connection.close()

    return beside(work.name, follow, listener.wake)
