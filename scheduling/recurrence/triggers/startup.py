from typing import Annotated, Literal

from pydantic import Field

from scheduling.recurrence.triggers.base import Unforeseeable
from scheduling.shapes import Hint

_EVENTS = {"scheduler": "When the scheduler starts", "boot": "When the agent's machine boots"}


class Startup(Unforeseeable):
    """Once each time the scheduler or the agent's machine starts."""

    label = "At startup"
    presets = {words: {"kind": "startup", "on": event} for event, words in _EVENTS.items()}

    kind: Literal["startup"]
    on: Annotated[Literal["scheduler", "boot"], Hint(labels=_EVENTS)] = Field(
        "scheduler",
        title="Run",
        description="A scheduler that joins another live one does not count as starting.",
    )

    def describe(self) -> str:
        return _EVENTS[self.on]

    def sole_role(self) -> str:
        return f"startup trigger on {self.on}"
