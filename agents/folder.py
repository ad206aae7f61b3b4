"""An agent's own folder: who it is, and the results that it could not deliver."""

import fcntl
import os
import shutil
import time
import uuid
from pathlib import Path

from pydantic import TypeAdapter

from scheduling.messages import Report

# Enough for the keeper of an agent that has just died to stop its steps.
_LOCK_PATIENCE = 15


class Occupied(Exception):
    pass


class Folder:
    def __init__(self, path: Path) -> None:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.lock = os.open(path / "lock", os.O_CREAT | os.O_RDWR, 0o600)
        self._acquire(path)
        if not (path / "identity").exists():
            _write_durably(path / "identity", uuid.uuid4().hex.encode())
        self.identity = (path / "identity").read_text()
        self._results, self.scratch = path / "results", path / "scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self._results.mkdir(exist_ok=True)
        self.scratch.mkdir(exist_ok=True)
        self._kept = set(self._results.glob("*.json"))

    def keep(self, report: Report) -> None:
        if (file := self._results / f"{report.attempt_id}.json") not in self._kept:
            _write_durably(file, TypeAdapter(Report).dump_json(report))
            self._kept.add(file)

    def kept(self) -> list[Report]:
        return [TypeAdapter(Report).validate_json(file.read_bytes()) for file in self._kept]

    def forget(self) -> None:
        """Call it once the engine has all that was kept."""
        while self._kept:
            self._kept.pop().unlink(missing_ok=True)

    def close(self) -> None:
        os.close(self.lock)

    def _acquire(self, path: Path) -> None:
        deadline = time.monotonic() + _LOCK_PATIENCE
        while True:
            try:
                return fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise Occupied(f"Another agent is using the folder {path}.") from None
                time.sleep(0.05)


def _write_durably(file: Path, data: bytes) -> None:
    draft = file.with_suffix(".draft")
    with draft.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)
