"""Queues, priority and the slots that are kept back for it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from scheduling.shapes import Hint, Name, Spec

# A queue whose name starts so is one line for every project and environment.
SHARED = "shared/"

Priority = Literal["low", "normal", "high"]
PRIORITIES: dict[Priority | None, int] = {"low": -1, "normal": 0, "high": 1}


def _plain_or_shared(name: str) -> str:
    own = name.removeprefix(SHARED)
    if not own or "/" in own:
        raise ValueError(f"Write a name without “/”, or {SHARED}NAME for a shared queue.")
    return name


QueueName = Annotated[
    Name, AfterValidator(_plain_or_shared), Hint(placeholder=f"warehouse, or {SHARED}warehouse")
]


class Width(Spec):
    width: int = Field(1, ge=1, le=10_000, title="Runs at a time")


class Reserve(Spec):
    reserved_slots: int = Field(0, ge=0, le=10_000, title="Slots kept for high priority")
