"""What a person says when pausing something, planning maintenance or changing one time."""

from datetime import datetime, timedelta
from itertools import islice, pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scheduling.recurrence import Recurrence, Timing, Zone
from scheduling.recurrence.fields import WallTime
from scheduling.shapes import Description, Duration, Hint, Invalid, Spec, blame
from scheduling.specs.named import Named

# Each opening is a span that the scheduler must look at after an outage.
_LEAST_APART = timedelta(hours=1)
_CHECKED = 100

_TREATMENTS = {"skip": "Skip it", "hold": "Hold it"}
Treatment = Annotated[
    Literal["skip", "hold"],
    Hint(labels=_TREATMENTS),
    Field(title="What falls due", description="If held, each job's latest runs at the end."),
]


class PauseWish(Spec):
    reason: Description = Field("", title="Reason")
    until: WallTime | None = Field(
        None, title="Until", description="Left blank, it lasts until somebody ends it."
    )
    due: Treatment = "skip"
    cancel_waiting: bool = Field(
        False, title="Cancel waiting runs", description="Otherwise they wait for its end."
    )


class MoveWish(Spec):
    to: WallTime | None = Field(None, title="Move to", description="Left blank, it is skipped.")
    reason: Description = Field("", title="Reason")


class WindowSpec(Recurrence, Named):
    """A maintenance window. It opens at each time of its triggers."""

    timezone: Zone = Field(title="Time zone")
    duration: Duration = Field(title="Duration", description="How long it stays open each time.")
    due: Treatment = "hold"

    @model_validator(mode="after")
    def _is_foreseeable(self) -> Self:
        if not self.foreseeable:
            raise blame("triggers", message="A window needs times that are known ahead.")
        return self

    def timing(self, now: datetime, anchor: datetime | None = None) -> Timing:
        """Raises `Invalid` if it never opens, or opens too often."""
        timing = Timing.take(self, anchor=anchor or now.replace(microsecond=0))
        timing.check(now)
        if any(b - a < _LEAST_APART for a, b in pairwise(islice(timing.times(now), _CHECKED))):
            raise Invalid.at("triggers", message="A window opens at most once an hour.")
        return timing

    def last_end(self, timing: Timing, now: datetime) -> datetime | None:
        """None if no end is in sight, and `now` if it is over."""
        starts = list(islice(timing.times(now - self.duration), _CHECKED))
        if len(starts) == _CHECKED:
            return None
        return starts[-1] + self.duration if starts else now
