"""What an agent and the engine say to each other. Any message may safely be repeated."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

# How long a step has between SIGTERM and SIGKILL.
STOP_GRACE = timedelta(seconds=10)
# An attempt's log keeps this many bytes of its start, and as many of its end.
LOG_HEAD = LOG_TAIL = 5 * 2**20
LOG_CHUNK = 2**16


@dataclass(slots=True)
class Hello:
    identity: str
    host: str
    capacity: int
    boot_id: str


@dataclass(slots=True)
class Assignment:
    attempt_id: int
    attempt_number: int
    run_id: int
    project: str
    operation: str
    job: str | None
    environment: str
    due_at: datetime
    timezone: str
    # An `OperationSpec` and a `RunRequest`, as JSON.
    definition: str
    request: str


@dataclass(slots=True)
class StepResult:
    name: str
    # A run's state; `waiting` until the step is reached, and `skipped` if it never is.
    state: str = "waiting"
    reason: str = ""
    started_at: datetime | None = None
    finished_at: datetime | None = None
    exit_code: int | None = None

    @property
    def duration(self) -> timedelta | None:
        return self.finished_at - self.started_at if self.finished_at and self.started_at else None


@dataclass(slots=True)
class Chunk:
    position: int
    step: int
    at: datetime
    text: str


@dataclass(slots=True)
class Report:
    """An attempt as it now stands, with the output that the engine does not have yet."""

    attempt_id: int
    started_at: datetime
    state: str = "running"
    reason_code: str = ""
    reason: str = ""
    finished_at: datetime | None = None
    steps: list[StepResult] = field(default_factory=list)
    chunks: list[Chunk] = field(default_factory=list)


@dataclass(slots=True)
class Exchange:
    reports: list[Report]
    # Attempts that the agent is running, and how many more it can take.
    holding: set[int]
    free_slots: int


@dataclass(slots=True)
class Orders:
    now: datetime
    assignments: list[Assignment]
    # Attempts to stop, each with the reason.
    stop: dict[int, str]
