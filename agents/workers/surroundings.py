"""Gives each call its own environment, whatever the last one did to it."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


class Surroundings:
    def __init__(self) -> None:
        self._streams = sys.stdout, sys.stderr
        self._given: dict[str, str] = {}
        self._as_left: dict[Any, Any] = {}
        self._read_on_import: dict[str, str | None] = {}
        reads = self._read_on_import

        class Noting(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> Any:
                reads[name] = None
                return super().__getitem__(name)

        self._noting = Noting

    def enter(self, environment: dict[str, str]) -> None:
        raw = vars(os.environ)["_data"]  # compared in one step, where the mapping decodes each key
        if raw != self._as_left:
            os.environ.clear()
            self._given = {}
        for name in self._given.keys() - environment.keys():
            del os.environ[name]
        for name, text in environment.items() - self._given.items():
            os.environ[name] = text
            if name == "TZ":
                time.tzset()
        self._given, self._as_left = environment, raw.copy()
        sys.stdout, sys.stderr = self._streams
        with suppress(OSError):
            os.chdir(environment["HOME"])

    @contextmanager
    def noting_reads(self) -> Iterator[None]:
        """A module that reads the environment as it is imported keeps what it saw."""
        plain, os.environ.__class__ = type(os.environ), self._noting
        try:
            yield
        finally:
            os.environ.__class__ = plain
            self._read_on_import |= {name: self._given.get(name) for name in self._read_on_import}

    def would_mislead(self, environment: dict[str, str]) -> bool:
        return any(environment.get(name) != text for name, text in self._read_on_import.items())
