"""Tells other processes what kind of thing a transaction changed.

Only a hint for speed: whoever listens also polls slowly, and reads the facts from the database.
"""

import os
import selectors
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from django.db import connection

from scheduling.changes import pipes, postgres
from scheduling.changes.topics import FOR_BROWSERS, Topic
from scheduling.threads import beside

__all__ = ["Listener", "Topic", "announce", "on_hearing"]


def announce(*topics: Topic) -> None:
    """Takes effect when the current transaction commits."""
    (pipes if connection.vendor == "sqlite" else postgres).announce(topics)


class Listener:
    """Hears the topics announced, by any process, since it was entered."""

    def __init__(self, topics: Iterable[Topic] = FOR_BROWSERS) -> None:
        kind = pipes.Subscription if connection.vendor == "sqlite" else postgres.Subscription
        self._subscription = kind(frozenset(topics))
        self._waker = -1

    def __enter__(self) -> Self:
        self._woken, self._waker = os.pipe()
        os.set_blocking(self._waker, False)
        self._subscription.drain()
        return self

    def __exit__(self, *_: object) -> None:
        self._subscription.close()
        waker, self._waker = self._waker, -1
        os.close(waker)
        os.close(self._woken)

    def wait(self, timeout: float) -> set[Topic]:
        """Blocks until something is announced, `wake` is called or `timeout` seconds pass.

        It may also return sooner, with nothing.
        """
        timeout = min(timeout, self._subscription.longest_wait)
        with selectors.PollSelector() as selector:
            selector.register(self._woken, selectors.EVENT_READ)
            if (descriptor := self._subscription.descriptor) is not None:
                selector.register(descriptor, selectors.EVENT_READ)
            ready = {key.fd for key, _ in selector.select(max(timeout, 0))}
        if self._woken in ready:
            os.read(self._woken, 4_096)
        return self._subscription.drain()

    def wake(self) -> None:
        """Ends a `wait`. Safe in another thread or a signal handler."""
        with suppress(OSError):
            os.write(self._waker, b".")


@contextmanager
def on_hearing(topic: Topic, tell: Callable[[], None]) -> Iterator[None]:
    """Calls `tell` from another thread, for as long as the block lasts."""

    def listen(over: threading.Event) -> None:
        while not over.is_set():
            if listener.wait(3_600):
                tell()

    with Listener([topic]) as listener, beside(topic, listen, listener.wake):
        yield
