"""A step's process and all that descend from it, even those that have left its session."""

import os
import signal
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

# Every process of a family inherits this environment variable.
MARK = "ROTA_FAMILY"


@dataclass
class Family:
    mark: str
    # The session's leader; 0 until it has been started.
    leader: int = 0
    # While another thread starts the leader, which no search would find yet.
    starting: bool = False
    _known: "set[psutil.Process]" = field(default_factory=set)

    def signal(self, number: signal.Signals) -> bool:
        """Returns whether there was anybody left to signal."""
        import psutil

        self._known = _find(self.mark, self.leader, self._known)
        # Elders first, and the leader's group as one: a shell that saw its child end before it
        # got the signal itself would go on to its next command.
        group_is_told = False
        for process in sorted(self._known, key=lambda each: (each.create_time(), each.pid)):
            with suppress(psutil.Error, OSError):
                if not self.leader or os.getpgid(process.pid) != self.leader:
                    process.send_signal(number)
                elif not group_is_told:
                    os.killpg(self.leader, number)
                    group_is_told = True
        return bool(self._known)

    def any_left(self) -> bool:
        """Of those that were last signalled."""
        return any(map(_lives, self._known))

    def kill(self) -> None:
        # One may fork between being found and being killed.
        for _ in range(20):
            if not self.signal(signal.SIGKILL):
                return


def _find(mark: str, leader: int, known: "Collection[psutil.Process]") -> "set[psutil.Process]":
    import psutil

    found = list(filter(_lives, known))
    children: dict[int, list[psutil.Process]] = {}
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            children.setdefault(process.ppid(), []).append(process)
            if (leader and os.getsid(pid) == leader) or process.environ().get(MARK) == mark:
                found.append(process)
    for process in found:
        found += children.pop(process.pid, ())
    return set(filter(_lives, found))


def _lives(process: "psutil.Process") -> bool:
    import psutil

    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
