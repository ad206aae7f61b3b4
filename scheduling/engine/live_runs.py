"""Runs as admission sees them: plain columns, with nothing to parse."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from scheduling.engine import sql
from scheduling.engine.missed import LATE
from scheduling.engine.queues import QueueKey, queue_name, queues_for
from scheduling.models import Origin, Run
from scheduling.specs.queues import PRIORITIES

# A step up in priority is worth this much waiting, so that nothing waits for ever.
_HEAD_STARTS = {level: level * timedelta(minutes=30) for level in PRIORITIES.values()}


@dataclass(slots=True)
class LiveRun:
    id: int
    state: str
    origin: str
    copy: int
    due_at: datetime
    start_by: datetime | None
    started_at: datetime | None
    reason_code: str
    reason: str
    project_id: int
    operation_id: int
    environment_id: int
    agent_group_id: int
    job_id: int | None
    queue_id: int | None
    queued_at: datetime | None
    priority: int
    schedule_id: int | None
    overlap: str
    named_queue: str | None
    named_priority: int

    def rank(self) -> tuple[bool, datetime, datetime, int]:
        # One that is back for another attempt goes first, unless it has been requeued.
        takes_its_turn = self.started_at is None or self.queued_at is not None
        since = (self.queued_at or self.due_at) - _HEAD_STARTS[self.priority]
        return takes_its_turn, since, self.due_at, self.id


def turn_for_a_slot(due_at: datetime, priority: int, now: datetime) -> datetime:
    """A run's `ready_at`. An old due time, as a restart has, is no claim to the next slot."""
    return max(due_at, now - LATE) - _HEAD_STARTS[priority]


_OWN_COLUMNS = [field.name for field in fields(LiveRun)][:-4]


def read_live(runs: QuerySet[Run]) -> list[LiveRun]:
    """In the order of their turns."""
    priority = Coalesce("plan__priority", "revision__priority")
    linked = ("plan__schedule_id", "revision__overlap", queue_name(), priority)
    rows = runs.values_list(*_OWN_COLUMNS, *linked)
    return sorted((LiveRun(*row) for row in rows), key=LiveRun.rank)


def place_newcomers(runs: list[LiveRun], now: datetime) -> None:
    """Gives its queue and priority to each run that has yet to get them, and sorts `runs` anew."""
    newcomers = [
        run
        for run in runs
        if (run.named_queue or run.named_priority)
        and not (run.queue_id or run.priority or run.started_at)
        # A child has its parent's priority, and in a queue it could wait for its own parent.
        and run.origin != Origin.CHILD
    ]
    if not newcomers:
        return
    keys = {
        run.id: QueueKey.of(run.named_queue, run.project_id, run.environment_id)
        for run in newcomers
        if run.named_queue
    }
    queues = queues_for(set(keys.values()))
    for run in newcomers:
        run.priority = run.named_priority
        if run.id in keys:
            run.queue_id, run.queued_at = queues[keys[run.id]].pk, now
    columns = ("id", "priority", "queue_id", "queued_at")
    sql.update(Run, [{name: getattr(run, name) for name in columns} for run in newcomers])
    runs.sort(key=LiveRun.rank)
