from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from scheduling.recurrence.frame import Frame
from scheduling.recurrence.rrule import instants, wording
from scheduling.recurrence.rrule.reader import read_rule
from scheduling.recurrence.stretches import Stretch
from scheduling.recurrence.triggers.base import SEARCH_YEARS, Trigger
from scheduling.recurrence.units import YEAR
from scheduling.shapes import Hint, Problem, Text


def _readable(text: str) -> str:
    read_rule(text.strip())
    return text.strip()


def _preset(rule: str) -> dict[str, str]:
    return {"kind": "rrule", "rule": f"DTSTART:20260105T090000\nRRULE:{rule}"}


class RRule(Trigger):
    """By an iCalendar recurrence rule (RFC 5545)."""

    label = "Recurrence rule"
    presets = {
        "Every other Monday": _preset("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO"),
        "The last weekday of the month": _preset("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"),
    }

    kind: Literal["rrule"]
    rule: Annotated[Text, AfterValidator(_readable), Hint(widget="code")] = Field(
        title="Rule", description="A DTSTART line, an RRULE line and any EXDATE lines."
    )

    def stretches(self, frame: Frame, first: int, last: int) -> Iterator[Stretch]:
        rule = read_rule(self.rule)
        return instants.stretches(rule, instants.clock_for(rule.start, frame.clock), first, last)

    def begins(self, frame: Frame) -> int:
        rule = read_rule(self.rule)
        return instants.beginning(rule, instants.clock_for(rule.start, frame.clock))

    def search_years(self) -> int:
        rule = read_rule(self.rule)
        if rule.repeating:
            return SEARCH_YEARS + rule.interval * rule.frequency.seconds // YEAR
        return min(SEARCH_YEARS * rule.interval, instants.CYCLE_YEARS)

    def describe(self) -> str:
        return wording.describe(read_rule(self.rule))

    def why_never(self, frame: Frame) -> Problem:
        rule, first = read_rule(self.rule), self.begins(frame)
        clock = instants.clock_for(rule.start, frame.clock)
        pattern = next(instants.unbounded(rule, clock, first, self.horizon(frame, first)), None)
        if pattern and pattern.first > instants.ending(rule, clock):
            cause = "UNTIL comes before its first time"
        elif pattern:
            cause = "EXDATE removes all of its times"
        elif "BYSETPOS" in rule.by:
            cause = f"no {rule.frequency.unit} has as many matching times as BYSETPOS asks for"
        else:
            cause = "no date and time matches all of its parts"
        return Problem(("rule",), f"This never fires: {cause}.")
