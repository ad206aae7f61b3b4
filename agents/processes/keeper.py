"""A process that outlives the agent by a moment, to kill the steps that it leaves behind.

It also kills steps that pass their deadline, as they would if the agent were frozen.
"""

import os
import select
import signal
import subprocess
import time
from contextlib import suppress

from agents.processes.families import Family
from agents.processes.helpers import start_helper

# Reading in gulps spares a busy agent a context switch for every line.
_GULP = 0.05
# `select` refuses a wait of years on some systems.
_LONGEST_WAIT = 3_600


class Keeper:
    def __init__(self, lock: int) -> None:
        """It shares the agent's `lock`, so that no new agent starts while old steps live."""
        self._process = start_helper(__name__, stdin=subprocess.PIPE, bufsize=0, pass_fds=[lock])

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def watch(self, family: Family, deadline: float) -> None:
        """`deadline` is on the monotonic clock, which all processes share."""
        self._tell(f"{family.mark} {family.leader} {deadline:.1f}\n")

    def release(self, family: Family) -> None:
        self._tell(f"{family.mark}\n")

    def close(self) -> None:
        self._process.communicate()

    def _tell(self, line: str) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # the agent notices that it is not `alive`
            self._process.stdin.write(line.encode())


def main() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    watched: dict[str, tuple[float, int]] = {}
    unread = b""
    while True:
        soonest = min(watched.values(), default=None)
        wait = min(max(0, soonest[0] - time.monotonic()), _LONGEST_WAIT) if soonest else None
        if select.select([0], [], [], wait)[0]:
            if not (heard := os.read(0, 2**16)):
                break
            *lines, unread = (unread + heard).split(b"\n")
            for mark, *rest in (line.decode().split() for line in lines):
                watched.pop(mark, None)
                if rest:
                    watched[mark] = float(rest[1]), int(rest[0])
            time.sleep(_GULP)
        else:
            for mark in [m for m, (deadline, _) in watched.items() if deadline <= time.monotonic()]:
                Family(mark, watched.pop(mark)[1]).kill()
    for mark, (_, leader) in watched.items():
        Family(mark, leader).kill()
