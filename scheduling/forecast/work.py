"""Jobs and their runs as a forecast sees them. Times are seconds since 1970."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from scheduling.engine.live_runs import LiveRun
from scheduling.engine.missed import LATE
from scheduling.engine.queues import QueueKey
from scheduling.models import Origin, Pause
from scheduling.recurrence.units import EPOCH

# For work that has never succeeded. A longer guess would raise false alarms.
UNKNOWN_SECONDS = 1.0


@dataclass(slots=True, eq=False)
class Work:
    """A job, or what a run without one is made of."""

    job_id: int | None
    project_id: int
    operation_id: int
    environment_id: int
    schedule_id: int | None
    agent_group_id: int
    # The one agent that may take it, be that by name or as the primary.
    agent_id: int | None
    queue: QueueKey | None
    overlap: str
    priority: int
    seconds: float = UNKNOWN_SECONDS
    deadline: timedelta | None = None
    timing_json: str = ""
    moves: str = ""
    next_due: float | None = None

    @property
    def lane(self) -> tuple[int, int]:
        return self.operation_id, self.environment_id


class Cause(StrEnum):
    OVERLAP = "overlap"
    QUEUE = "queue"
    NO_SLOT = "no_slot"
    NO_AGENT = "no_agent"
    PAUSED = "paused"
    DEADLINE = "deadline"
    BACKLOG = "backlog"
    SUPERSEDED = "superseded"
    REPLACED = "replaced"


@dataclass(slots=True, eq=False)
class Played:
    id: int
    work: Work
    due: float
    origin: str = Origin.SCHEDULED
    copy: int = 0
    start: float | None = None
    end: float | None = None
    is_admitted: bool = False
    # What it was first held up by or, if it is dropped, what it came to grief by.
    cause: Cause | None = None
    is_dropped: bool = False
    behind: "Played | None" = None
    pause: Pause | None = None
    live: LiveRun | None = None

    @property
    def is_behind_itself(self) -> bool:
        return self.behind is not None and self.behind.work is self.work

    def held_up(self, cause: Cause, behind: "Played | None" = None) -> None:
        if self.cause is None:
            self.cause, self.behind = cause, behind

    def wait(self, horizon: float) -> float:
        """If it has not started by the horizon, the wait so far."""
        return (horizon if self.start is None else self.start) - self.due

    def is_late(self, horizon: float) -> bool:
        return not self.is_dropped and self.wait(horizon) >= LATE.total_seconds()

    def as_live(self) -> LiveRun:
        """What the engine's rules take. Most runs meet no other, and never need one."""
        if self.live is None:
            work, due = self.work, EPOCH + timedelta(0, self.due)
            self.live = LiveRun(
                id=self.id,
                state="waiting",
                origin=self.origin,
                copy=self.copy,
                due_at=due,
                start_by=due + work.deadline if work.deadline else None,
                started_at=None if self.start is None else EPOCH + timedelta(0, self.start),
                reason_code="",
                reason="",
                project_id=work.project_id,
                operation_id=work.operation_id,
                environment_id=work.environment_id,
                agent_group_id=work.agent_group_id,
                job_id=work.job_id,
                queue_id=None,
                queued_at=None,
                priority=work.priority,
                schedule_id=work.schedule_id,
                overlap=work.overlap,
                named_queue=None,
                named_priority=0,
            )
        return self.live
