"""The ceiling for commands: no scheduler, only a loop that spawns them."""

import subprocess
import threading
from collections import deque

import action
from contract import Info, Schedule
from services import sleep_until

INFO = Info((), 3, 0)
AT_ONCE = 16


def _spawn(schedules: list[Schedule]) -> None:
    sleep_until(schedules[0].due)
    running: deque[subprocess.Popen[bytes]] = deque()
    for job in schedules:
        if len(running) == AT_ONCE:
            running.popleft().wait()
        running.append(subprocess.Popen(action.argv(job.id)))


def start(schedules: list[Schedule]) -> None:
    threading.Thread(target=_spawn, args=[schedules], daemon=True).start()


def add(job_id: int) -> bool:
    return False


def history() -> int:
    return 0
