"""How an agent reaches the engine. A link's calls block, and all come from one thread."""

from collections.abc import Callable
from typing import Protocol

from scheduling.messages import Exchange, Hello, Orders, Report


class TryAgain(Exception):
    """The engine is out of reach, or not ready for this agent."""


class Dismissed(Exception):
    """The engine will take nothing more from this process."""


class Link(Protocol):
    def greet(self, hello: Hello, stored: list[Report], on_work: Callable[[], None]) -> None:
        """From then on, `on_work` is called from some thread when there may be orders."""

    def exchange(self, message: Exchange) -> Orders: ...

    def close(self) -> None: ...
