"""How each kind of step is run. A runner may raise `OSError` or `ValueError` to fail its step."""

from collections.abc import Awaitable, Callable
from typing import Any

from agents.steps import command, directory_sync, email, http, operation, python, sql
from agents.turn import Outcome, Turn

RUNNERS: dict[str, Callable[[Any, Turn], Awaitable[Outcome]]] = {
    "command": command.run,
    "python": python.run,
    "http": http.run,
    "sql": sql.run,
    "email": email.run,
    "directory_sync": directory_sync.run,
    "operation": operation.run,
}
