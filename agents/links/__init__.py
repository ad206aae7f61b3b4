"""How an agent reaches the engine. A link's calls block, and all come from one thread."""

from collections.abc import Callable
from typing import Protocol

from scheduling.messages import Exchange, Hello, Orders, Report


class Link(Protocol):
    def greet(self, hello: Hello, stored: list[Report], on_work: Callable[[], None]) -> None:
        """From then on, `on_work` is called from some thread when there may be orders."""

    def exchange(self, message: Exchange) -> Orders: ...

    def close(self) -> None: ...
