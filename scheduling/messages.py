"""What an agent and the engine say to each other. Any message may safely be repeated."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from scheduling.listings import Listing, Synced

# How long a step has between SIGTERM and SIGKILL.
STOP_GRACE = timedelta(seconds=10)
# How long the steps that always run may take in all, once their attempt has been stopped.
CLEAN_UP = timedelta(minutes=5)
# An attempt's log keeps this many bytes of its start, and as many of its end.
LOG_HEAD = LOG_TAIL = 5 * 2**20
LOG_CHUNK = 2**16


@dataclass(slots=True)
class Hello:
    identity: str
    host: str
    capacity: int
    boot_id: str
    timezone: str = ""
    # The OS users that its command steps may name.
    users: list[str] = field(default_factory=list)
    version: str = ""
    pid: int = 0


@dataclass(slots=True, repr=False)
class Grants:
    """What an attempt's steps need and nobody may be shown. Never stored."""

    # By the name of the setting, and of the connection.
    secrets: dict[str, str] = field(default_factory=dict)
    connections: dict[str, str] = field(default_factory=dict)
    mail_url: str = ""
    # Whether an administrator wrote the steps, and which private networks anybody's may reach.
    trusted: bool = False
    allowed_networks: str = ""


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
    # `Inputs` as JSON, and the `Calendar` that conditions ask.
    inputs: str = "{}"
    calendar: str = "{}"
    grants: Grants | None = None


@dataclass(slots=True)
class StepResult:
    name: str
    # A run's state; `waiting` until the step is reached, and `skipped` if it never is.
    state: str = "waiting"
    reason: str = ""
    started_at: datetime | None = None
    finished_at: datetime | None = None
    exit_code: int | None = None
    outputs: dict[str, str] = field(default_factory=dict)
    child_run_id: int | None = None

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
class Child:
    """A step's wish for a run of another operation. Repeated until that run has ended."""

    attempt_id: int
    step: int
    operation: str
    profile: str | None
    values: dict[str, str]
    stop_reason: str = ""


@dataclass(slots=True)
class ChildNews:
    attempt_id: int
    step: int
    # None when the run could not be made; the state is then `failed`.
    run_id: int | None
    state: str
    reason: str


@dataclass(slots=True)
class Exchange:
    reports: list[Report]
    # Attempts that the agent is running, and how many more it can take.
    holding: set[int]
    free_slots: int
    children: list[Child] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)


@dataclass(slots=True)
class Orders:
    now: datetime
    assignments: list[Assignment]
    # Attempts to stop, each with the reason.
    stop: dict[int, str]
    children: list[ChildNews] = field(default_factory=list)
    synced: list[Synced] = field(default_factory=list)
