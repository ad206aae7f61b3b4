"""What the steps of generated runs do: how long they take, what they print and when they fail."""

import os
import subprocess
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from random import Random

from agents.brief import Brief
from scheduling.specs.steps import CommandStep, Step

# A step that is not here takes a fraction of a minute.
_USUAL_MINUTES = {
    "extract": 6,
    "load": 14,
    "sales": 2,
    "copy": 9,
    "publish": 4,
    "match": 18,
    "post": 5,
    "accruals": 35,
    "dump": 42,
    "verify": 11,
    "index": 25,
}
_ANY_DAY = "{business date}"


@dataclass(frozen=True)
class Mishap:
    """The step fails in the runs that are due in a span."""

    step: str
    since: datetime
    until: datetime
    output: str
    attempts: int = 99


@dataclass(frozen=True)
class Scene:
    takes: timedelta
    output: str
    fails: bool


class Script:
    def __init__(self, mishaps: list[Mishap], end: datetime) -> None:
        # No step goes on past this.
        self.end = end
        self._mishaps, self._chance = mishaps, Random(0)

    def scene(self, brief: Brief, step: Step) -> Scene:
        run = brief.assignment
        minutes = _USUAL_MINUTES.get(step.name, 0.2) * self._chance.uniform(0.8, 1.25)
        output = f"Generated: this {step.kind} step was not carried out.\n"
        if isinstance(step, CommandStep) and step.command:
            printed = _printed_by(step.command, tuple(brief.values.items()))
            output = printed.replace(_ANY_DAY, brief.day.isoformat())
        for mishap in self._mishaps:
            is_then = mishap.since <= run.due_at < mishap.until
            if mishap.step == step.name and is_then and run.attempt_number <= mishap.attempts:
                lines = output.split("\n")
                begun = "".join(f"{line}\n" for line in lines[: (len(lines) - 1) // 2])
                return Scene(timedelta(minutes=minutes / 2), begun + mishap.output, fails=True)
        return Scene(timedelta(minutes=minutes), output, fails=False)


@cache
def _printed_by(command: str, values: tuple[tuple[str, str], ...]) -> str:
    """The demo's commands only print, so one real run gives every generated one its output."""
    facts = {"PAUSE": "0", "ROTA_BUSINESS_DATE": _ANY_DAY, "ROTA_OUTPUT": os.devnull}
    environment = {"PATH": os.environ.get("PATH", os.defpath), **dict(values), **facts}
    return subprocess.check_output(["/bin/sh", "-c", command], env=environment).decode()
