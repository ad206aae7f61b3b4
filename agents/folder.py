"""An agent's own folder: who it is, and the results that it could not deliver."""

import fcntl
import logging
import os
import shutil
import time
import uuid
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from scheduling.messages import Report

# Enough for the keeper of an agent that has just died to stop its steps.
_KEEPER_PATIENCE = 15

logger = logging.getLogger("rota.agent")


class Occupied(Exception):
    pass


class Folder:
    def __init__(self, path: Path) -> None:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._own_lock = _acquire(path / "agent.lock", patience=0)
        # Shared with the keeper, so it is held until the last agent's steps are gone.
        self.lock = _acquire(path / "steps.lock", _KEEPER_PATIENCE)
        if not (path / "identity").exists():
            _write_durably(path / "identity", uuid.uuid4().hex.encode())
        self.identity = (path / "identity").read_text()
        self._results, self.scratch = path / "results", path / "scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self._results.mkdir(exist_ok=True)
        self.scratch.mkdir(exist_ok=True)
        self._kept: dict[int, Path] = {}

    def keep(self, report: Report) -> None:
        if report.attempt_id not in self._kept:
            file = self._results / f"{report.attempt_id}.json"
            _write_durably(file, TypeAdapter(Report).dump_json(report))
            self._kept[report.attempt_id] = file

    def kept(self) -> list[Report]:
        reports = []
        for file in self._results.glob("*.json"):
            try:
                reports.append(TypeAdapter(Report).validate_json(file.read_bytes()))
            except ValidationError:
                logger.error("The result in %s is damaged, so its run counts as lost", file)
        return reports

    def forget(self, attempt_id: int) -> None:
        if file := self._kept.pop(attempt_id, None):
            file.unlink(missing_ok=True)

    def forget_all(self) -> None:
        for file in self._results.iterdir():
            file.unlink()

    def close(self) -> None:
        os.close(self.lock)
        os.close(self._own_lock)


def _acquire(file: Path, patience: float) -> int:
    lock, deadline = os.open(file, os.O_CREAT | os.O_RDWR, 0o600), time.monotonic() + patience
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                os.close(lock)
                raise Occupied(f"Another agent is using the folder {file.parent}.") from None
            time.sleep(0.05)
        else:
            return lock


def _write_durably(file: Path, data: bytes) -> None:
    draft = file.with_suffix(".draft")
    with draft.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)
