"""Rota on SQLite, in WAL mode with synchronous=FULL."""

from adapters._rota import add, history, start_on
from contract import Info, Schedule

__all__ = ["INFO", "add", "history", "start"]
INFO = Info((), 9, 0.0008, in_process=False)


def start(schedules: list[Schedule]) -> None:
    start_on("", schedules)
