"""Announcements on SQLite: a named pipe per listener, in a folder beside the database.

Every process of a SQLite installation is on one machine, and a pipe costs nothing while idle.
"""

import errno
import os
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from django.db import connection, transaction

from scheduling.changes.topics import Topic

_LETTERS = {topic: chr(ord("a") + index) for index, topic in enumerate(Topic)}


def _folder() -> Path:
    return Path(f"{connection.settings_dict['NAME']}-listeners")


def announce(topics: Collection[Topic]) -> None:
    transaction.on_commit(lambda: _write({_LETTERS[topic] for topic in topics}))


def _write(letters: set[str]) -> None:
    with suppress(FileNotFoundError):
        for pipe in _folder().iterdir():
            if wanted := letters.intersection(pipe.suffix):
                _write_to(pipe, "".join(wanted).encode())


def _write_to(pipe: Path, message: bytes) -> None:
    try:
        descriptor = os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
    except OSError as error:
        if error.errno == errno.ENXIO:  # its listener has died
            pipe.unlink(missing_ok=True)
        return
    with suppress(OSError):  # a frozen listener's pipe is full, and must hold nobody up
        os.write(descriptor, message)
    os.close(descriptor)


class Subscription:
    longest_wait = float("inf")

    def __init__(self, topics: frozenset[Topic]) -> None:
        self._topics = topics
        self._pipe = _folder() / f"{uuid.uuid4().hex}.{''.join(_LETTERS[t] for t in topics)}"
        self.descriptor: int | None = None

    def drain(self) -> set[Topic]:
        if self.descriptor is None:
            self.descriptor = self._open()
        try:
            letters = os.read(self.descriptor, 2**16).decode()
        except BlockingIOError:
            return set()
        return {topic for topic in self._topics if _LETTERS[topic] in letters}

    def _open(self) -> int:
        self._pipe.parent.mkdir(exist_ok=True)
        # It gets its suffix only once it is open, or a writer would take it for a dead one.
        unannounced = self._pipe.with_suffix("")
        os.mkfifo(unannounced)
        descriptor = os.open(unannounced, os.O_RDWR | os.O_NONBLOCK)
        unannounced.rename(self._pipe)
        return descriptor

    def close(self) -> None:
        self._pipe.unlink(missing_ok=True)
        if self.descriptor is not None:
            os.close(self.descriptor)
