"""Rota on PostgreSQL."""

from adapters._rota import add, history, start_on
from contract import Info, Schedule, postgres_url

__all__ = ["INFO", "add", "history", "start"]
INFO = Info((), 9, 0.0014, in_process=False)


def start(schedules: list[Schedule]) -> None:
    start_on(postgres_url(), schedules)
