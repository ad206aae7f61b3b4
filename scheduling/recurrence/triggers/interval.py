from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from scheduling.recurrence import words
from scheduling.recurrence.fields import WallTime
from scheduling.recurrence.frame import Frame
from scheduling.recurrence.stretches import Stretch, at_steps
from scheduling.recurrence.triggers.base import Trigger
from scheduling.recurrence.units import DAY, SECOND
from scheduling.recurrence.windows import Window
from scheduling.shapes import Duration, Hint, OneOf, Problem, blame

Begin = Annotated[
    Literal["at_once", "after_interval"],
    Hint(labels={"at_once": "At once", "after_interval": "After one interval"}),
]


class Interval(Trigger):
    """At even steps of elapsed time, from one run's start to the next."""

    label = "Interval"
    alternatives = (OneOf("First run", {"When saved": ("begin",), "At a set time": ("start",)}),)
    presets = {
        "Every minute": {"kind": "interval", "every": "1m"},
        "Every 15 minutes": {"kind": "interval", "every": "15m"},
        "Every hour": {"kind": "interval", "every": "1h"},
        "Every 2 hours overnight": {
            "kind": "interval",
            "every": "2h",
            "between": {"from": "22:00", "until": "06:00"},
        },
    }

    kind: Literal["interval"]
    every: Duration = Field(title="Every", description="From start to start, such as 90s or 2h.")
    begin: Begin = Field(
        "at_once", title="Begin", description="Counted from when the schedule comes into force."
    )
    start: WallTime | None = Field(
        None, title="First run at", description="A date and time in the schedule's time zone."
    )
    between: Window | None = Field(
        None, title="Only between", description="Steps outside these hours are left out."
    )

    @model_validator(mode="after")
    def _begins_one_way(self) -> Self:
        if self.start and self.begin != "at_once":
            raise blame("begin", message="Give start or begin, not both: start is the first run.")
        return self

    def begins(self, frame: Frame) -> int:
        if self.start:
            return frame.clock.fixed(self.start)
        return frame.origin + (self.every // SECOND if self.begin == "after_interval" else 0)

    def stretches(self, frame: Frame, first: int, last: int) -> Iterator[Stretch]:
        clock, origin, step = frame.clock, self.begins(frame), self.every // SECOND
        first = max(first, origin)
        steps = range(first + (origin - first) % step, last + 1, step)
        # Steps at least two days apart never share a day, and the days between need no look.
        days = map(clock.day_of, steps) if step >= 2 * DAY else clock.days_over(first, last)
        same_day, morning = self.between.hours() if self.between else (range(DAY), range(0))
        windows = (morning, same_day) if morning else (same_day,)
        for span in clock.walk(days):
            for hours in windows:
                if stretch := at_steps(span, origin, step, hours, span.day):
                    yield stretch

    def describe(self) -> str:
        text = words.sentence_case(words.every_length(self.every))
        text = self.between.qualify(text) if self.between else text
        if self.start:
            return f"{text}, starting {words.date_time(self.start)}"
        return f"{text}, after one interval" if self.begin == "after_interval" else text

    def why_never(self, frame: Frame) -> Problem:
        step = words.length(self.every)
        return Problem(("between",), f"Steps of {step} from the first never fall in these hours.")
