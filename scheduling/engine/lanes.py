"""The rules of overlap: whether a run goes ahead, waits or is skipped. Reads and writes nothing."""

from collections import Counter
from datetime import datetime
from typing import Any

from scheduling.engine.due import skipped
from scheduling.engine.lines import IN_QUEUE
from scheduling.engine.live_runs import LiveRun, turn_for_a_slot
from scheduling.engine.replacing import gives_way, replaces
from scheduling.models import Origin
from scheduling.models.runs import FROM_SCHEDULE
from scheduling.shapes import format_duration

MOST_WAITING = 10
IN_LINE = "overlap"

Decision = dict[str, Any]


class _Runs:
    def __init__(self) -> None:
        self.all: list[LiveRun] = []
        # Kept apart, so that thousands of runs that allow overlap are not compared in pairs.
        self._exclusive: list[LiveRun] = []

    def add(self, run: LiveRun) -> None:
        self.all.append(run)
        if run.overlap != "allow":
            self._exclusive.append(run)

    def blocking(self, run: LiveRun) -> LiveRun | None:
        rivals = self.all if run.overlap != "allow" else self._exclusive
        return next((other for other in rivals if not _are_copies(run, other)), None)


class Lane:
    """The runs of one operation in one environment that are ahead of a newcomer."""

    def __init__(self) -> None:
        self._admitted, self._in_line, self._scheduled_in_line = _Runs(), _Runs(), _Runs()
        self._backlogs: Counter[int | None] = Counter()
        # The id of each run that is to be stopped, with that of its replacement.
        self.replaced: dict[int, int] = {}

    def make_way(self, run: LiveRun, waiting: list[LiveRun]) -> None:
        """Call it for each replacing run, newest first, before deciding."""
        if run.id not in self.replaced:
            for other in (*self._admitted.all, *waiting):
                if gives_way(other, run) and not _are_copies(run, other):
                    self.replaced.setdefault(other.id, run.id)

    def enter(self, run: LiveRun) -> None:
        self._admitted.add(run)
        self._backlogs[run.job_id] += _is_backlog(run)

    def decide(self, run: LiveRun, obstacle: str, now: datetime) -> Decision:
        """`obstacle` is what holds it up in its queue, if anything does."""
        admitted = self._admitted.blocking(run)
        # A copy must not slip past a run that is waiting for all the copies to end.
        blocker = admitted or self._in_line.blocking(run)
        if _is_backlog(run):
            refusal = _past_deadline(run, blocker, now) if run.start_by else None
            if not run.start_by and admitted and not replaces(run):
                refusal = self._overlapping(run, admitted, now)
            if refusal := refusal or self._over_backlog(run, now):
                return refusal
        if blocker:
            self._line_up(run)
            return {"reason_code": IN_LINE, "reason": f"Waiting for run {blocker.id} to end."}
        if obstacle:
            # It holds up nobody here: a child could otherwise wait for its parent's queue.
            self._backlogs[run.job_id] += _is_backlog(run)
            return {"reason_code": IN_QUEUE, "reason": obstacle}
        self.enter(run)
        return admission(turn_for_a_slot(run.due_at, run.priority, now))

    def _line_up(self, run: LiveRun) -> None:
        self._in_line.add(run)
        self._backlogs[run.job_id] += _is_backlog(run)
        if run.origin == Origin.SCHEDULED:
            self._scheduled_in_line.add(run)

    def _overlapping(self, run: LiveRun, admitted: LiveRun, now: datetime) -> Decision | None:
        # Behind a manual run, one scheduled run waits.
        by_hand = admitted.origin not in FROM_SCHEDULE
        if blocker := self._scheduled_in_line.blocking(run) if by_hand else admitted:
            return skipped("overlap", f"run {blocker.id} was still {blocker.state}", now)
        return None

    def _over_backlog(self, run: LiveRun, now: datetime) -> Decision | None:
        if run.copy or self._backlogs[run.job_id] < MOST_WAITING:
            return None
        return skipped("backlog", f"the job already had {MOST_WAITING} runs waiting", now)


def admission(ready_at: datetime) -> Decision:
    return {
        "reason_code": "no_slot",
        "reason": "Waiting for a free slot on an agent.",
        "admitted": True,
        "ready_at": ready_at,
    }


def _past_deadline(run: LiveRun, blocker: LiveRun | None, now: datetime) -> Decision | None:
    """The deadline limits the wait for other runs only, not the wait for a pause or an agent."""
    if run.start_by is None or now < run.start_by or not (blocker or run.reason_code == IN_LINE):
        return None
    cause = f"its starting deadline of {format_duration(run.start_by - run.due_at)} passed"
    behind = f"run {blocker.id} was still {blocker.state}" if blocker else "it waited its turn"
    return skipped("deadline", f"{cause} while {behind}", now)


def _is_backlog(run: LiveRun) -> bool:
    return run.origin == Origin.SCHEDULED and run.started_at is None


def _are_copies(run: LiveRun, other: LiveRun) -> bool:
    return run.job_id == other.job_id and 0 != run.copy != other.copy != 0
