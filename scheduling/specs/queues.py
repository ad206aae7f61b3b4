"""Queues, priority and the slots that are kept back for it."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from scheduling.shapes import Hint, Name, Spec, blame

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


_Width = Annotated[int, Field(ge=1, le=10_000)]


class Width(Spec):
    width: _Width = Field(1, title="Runs at a time")


class QueueSpec(Width):
    """In a file, `width` is for every environment that has no width of its own."""

    name: QueueName
    environments: dict[Name, _Width] = {}

    @model_validator(mode="after")
    def _shared_has_one_width(self) -> Self:
        if self.environments and self.name.startswith(SHARED):
            raise blame("environments", message="A shared queue is one line for all environments.")
        return self


class Reserve(Spec):
    reserved_slots: int = Field(0, ge=0, le=10_000, title="Slots kept for high priority")
