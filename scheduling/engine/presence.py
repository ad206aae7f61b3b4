"""Which processes are alive: by heartbeat, and at once for those on this machine."""

import fcntl
import os
import socket
import uuid
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import Error, transaction
from django.db.models import Q

from scheduling.changes import Topic, announce
from scheduling.models import Process

# Holds this process's kind while the database refuses its heartbeat.
unable_to_write: set[Process.Kind] = set()


@dataclass(frozen=True)
class Health:
    scheduler: bool
    agent: bool
    # Whether schedulers are alive, but every one keeps failing to make runs.
    stalled: bool


def health(now: datetime) -> Health:
    alive = set(Process.objects.alive(now).values_list("kind", "stalled"))
    kinds = {kind for kind, _ in alive}
    agents = kinds & {Process.Kind.AGENT, Process.Kind.REMOTE}
    stalls = {stalled for kind, stalled in alive if kind == Process.Kind.SCHEDULER}
    return Health(bool(stalls), bool(agents), stalls == {True})


def _folder() -> Path:
    return Path(settings.ROTA_HOME, "processes")


class Presence:
    """This process's row, and a file that it keeps locked for as long as it lives."""

    def __init__(self, kind: Process.Kind) -> None:
        self.kind = kind
        self.token = uuid.uuid4().hex
        _folder().mkdir(exist_ok=True)
        self._path = _folder() / f"{self.token}.lock"
        # It gets its suffix only once it is locked, or a sweep would take it for a dead one.
        self._file = self._path.with_suffix("").open("w")
        fcntl.flock(self._file, fcntl.LOCK_EX)
        self._path.with_suffix("").rename(self._path)

    def arrive(self, now: datetime, agent_id: int | None = None) -> None:
        sweep()
        with transaction.atomic():
            Process.objects.filter(Q(agent_id=agent_id) if agent_id else Q(stopped=True)).delete()
            facts = {"host": socket.gethostname(), "pid": os.getpid(), "agent_id": agent_id}
            Process.objects.update_or_create(
                token=self.token,
                defaults={"kind": self.kind, "started_at": now, "seen_at": now, **facts},
            )
            announce(Topic.HEALTH, Topic.PLANNING)

    def beat(self, now: datetime, **news: object) -> None:
        try:
            Process.objects.filter(token=self.token).update(seen_at=now, **news)
        except Error:
            unable_to_write.add(self.kind)
            raise
        unable_to_write.discard(self.kind)

    def leave(self) -> None:
        self._file.close()
        sweep()


def sweep() -> None:
    """Records the end of this machine's processes that no longer hold their lock."""
    for path in _folder().glob("*.lock"):
        try:
            with path.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, FileNotFoundError):
            continue
        with transaction.atomic():
            Process.objects.filter(token=path.stem).update(stopped=True)
            announce(Topic.HEALTH, Topic.PLANNING)
        path.unlink(missing_ok=True)
