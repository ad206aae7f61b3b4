"""The code that a worker has loaded, and whether it is still what is on disk."""

import importlib
import os
import site
import sys
import time
from functools import reduce
from typing import Any

_STANDARD = os.__file__.rpartition(os.sep)[0]
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages())


class Code:
    def __init__(self) -> None:
        importlib.invalidate_caches()
        # Cached bytecode would hide an edit that keeps a file's size, made within a second.
        sys.dont_write_bytecode = True
        self._seen = set(sys.modules)
        self._stamps: dict[str, tuple[int, int, int] | None] = {}
        self._began = 0

    def known(self, reference: str) -> Any:
        """None unless it can be had without importing or running anything."""
        self._began = time.time_ns()
        name, _, path = reference.partition(":")
        return getattr(sys.modules.get(name), "__dict__", {}).get(path)

    def find(self, reference: str) -> Any:
        name, _, path = reference.partition(":")
        return reduce(getattr, path.split("."), importlib.import_module(name))

    def note_new_modules(self) -> None:
        if len(sys.modules) == len(self._seen):
            return
        for name in sys.modules.keys() - self._seen:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or _STANDARD
            # Installing or removing a package touches its folder, so one look covers them all.
            path = next((folder for folder in _INSTALLED if file.startswith(folder)), file)
            if path in _INSTALLED or not path.startswith(_STANDARD):
                stamp = _stamp(path)
                changed_meanwhile = stamp is None or stamp[0] > self._began
                self._stamps.setdefault(path, (0, 0, 0) if changed_meanwhile else stamp)
        self._seen = set(sys.modules)

    def has_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        facts = os.stat(path)  # noqa: PTH116 (pathlib would be loaded into every worker)
    except OSError:
        return None
    return facts.st_ctime_ns, facts.st_size, facts.st_ino
