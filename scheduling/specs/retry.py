from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from scheduling.shapes import Duration, Hint, Spec

_STARTS = {"failed": "At the step that failed", "whole": "At the first step"}


class Retry(Spec):
    attempts: int = Field(ge=1, le=100, title="Attempts", description="The first one counts.")
    delay: Duration = Field(timedelta(seconds=30), title="Delay")
    backoff: float = Field(
        1, ge=1, le=10, title="Backoff", description="Each delay is the last one times this."
    )
    max_delay: Duration = Field(
        timedelta(hours=1), title="Longest delay", description="Where the backoff stops."
    )
    start: Annotated[Literal["failed", "whole"], Hint(labels=_STARTS)] = Field(
        "failed", title="Go on"
    )
    requeue: bool = Field(
        False, title="Requeue", description="It gives up its place and goes to the back."
    )
    lost: bool = Field(
        False, title="Also when lost", description="Only for steps that may safely run twice."
    )

    def delay_after(self, attempt: int) -> timedelta:
        grown = self.delay.total_seconds() * self.backoff ** (attempt - 1)
        longest = max(self.delay, self.max_delay).total_seconds()
        return timedelta(seconds=round(min(grown, longest)))
