"""What a run goes by. Whoever asks for it may settle a part; its first attempt settles the rest."""

from datetime import date, datetime
from enum import StrEnum
from typing import Literal

from scheduling.recurrence import zone
from scheduling.shapes import Spec

RunType = Literal["default", "historical", "partial"]


class Source(StrEnum):
    """Weakest first."""

    DEFAULT = "the setting's default"
    PROJECT = "project variable"
    ENVIRONMENT = "environment variable"
    PROFILE = "profile"
    JOB = "job"
    DIALOG = "Run dialog"
    PARENT = "parent run"


class Sourced(Spec):
    # For a secret, its name.
    text: str
    source: Source
    secret: bool = False


class Window(Spec):
    start: datetime
    # Both are exclusive. The second is for steps that ask for a year ahead.
    end: datetime
    far_end: datetime


class Done(Spec):
    """A step that an earlier run dealt with, and that this one passes over."""

    state: str
    exit_code: int | None = None
    outputs: dict[str, str] = {}


class Inputs(Spec):
    values: dict[str, Sourced] = {}
    # Absent when it is the due date.
    business_date: date | None = None
    type: RunType = "default"
    window: Window | None = None
    done: dict[str, Done] = {}

    def day(self, due_at: datetime, timezone: str) -> date:
        return self.business_date or due_at.astimezone(zone(timezone)).date()
