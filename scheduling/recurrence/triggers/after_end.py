from typing import Literal

from pydantic import Field

from scheduling.recurrence import words
from scheduling.recurrence.triggers.base import Unforeseeable
from scheduling.shapes import Duration


class AfterEnd(Unforeseeable):
    """A set time after the previous run ended, however it ended."""

    label = "After the previous run"
    presets = {
        "5 minutes after each run": {"kind": "after_end", "delay": "5m"},
        "Keep 4 copies running": {"kind": "after_end", "delay": "1s", "copies": 4},
    }

    kind: Literal["after_end"]
    delay: Duration = Field(title="Wait", description="From one run's end to the next one's start.")
    copies: int = Field(
        1, ge=1, le=64, title="Copies", description="How many runs go side by side."
    )

    def describe(self) -> str:
        text = f"{words.length(self.delay)} after the previous run ends"
        return text if self.copies == 1 else f"{text}, in {self.copies} copies"
