"""Works out what a job whose time has come is owed. Reads and writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from scheduling.engine.missed import LATE, NO_SCHEDULER, TICK, TOO_OLD, Span, span_of
from scheduling.models import Cue, Origin, Pause, RunState
from scheduling.models.definition import stored
from scheduling.recurrence import Timing
from scheduling.specs import RunRequest

JUST_DUE = {"state": RunState.WAITING, "reason_code": "due", "reason": "Waiting for a scheduler."}
_ORIGINS: dict[str, Origin] = {
    Cue.Kind.SCHEDULER_START: Origin.STARTUP,
    Cue.Kind.BOOT: Origin.STARTUP,
}


class DueJob(NamedTuple):
    job_id: int
    version: int
    next_due_at: datetime
    last_due_at: datetime | None
    project_id: int
    operation_id: int
    environment_id: int
    agent_group_id: int
    revision_id: int
    plan_id: int
    schedule_id: int
    request: str
    timing_json: str
    operation_deadline: timedelta | None

    def start_by(self, due: datetime) -> datetime | None:
        deadline = stored(RunRequest, self.request).starting_deadline or self.operation_deadline
        return due + deadline if deadline else None


@dataclass
class Settlement:
    job: DueJob
    timing: Timing
    pauses: Sequence[Pause]
    now: datetime
    runs: list[dict[str, Any]] = field(default_factory=list)
    fired: list[Cue] = field(default_factory=list)
    reached: list[datetime] = field(default_factory=list)
    coming: list[datetime] = field(default_factory=list)

    def advanced_job(self) -> dict[str, Any]:
        return {
            "id": self.job.job_id,
            "version": self.job.version + 1,
            "last_due_at": max(self.reached, default=self.job.last_due_at),
            "next_due_at": min(self.coming, default=None),
        }

    def follow_clock(self, first: datetime) -> None:
        latest, following = first, self.timing.next_after(first)
        if following is not None and following <= self.now:
            latest = self.timing.latest_until(first, self.now) or following
            following = self.timing.next_after(latest)
        self.reached.append(latest)
        self.coming += [following] if following else []
        too_old = self.now - latest >= TOO_OLD
        if too_old or latest > first:
            last_missed = latest if too_old else latest - TICK
            if span := span_of(self.timing, first, last_missed, self.pauses):
                self.miss(span)
        if not too_old:
            self._fire(latest)

    def follow_cue(self, cue: Cue, due: datetime) -> None:
        if due > self.now:
            self.coming.append(due)
            return
        self.reached.append(due)
        self.fired.append(cue)
        if self.now - due < TOO_OLD or cue.kind == Cue.Kind.AFTER_END:
            self._fire(due, _ORIGINS.get(cue.kind), cue.copy)
        elif not any(pause.covers(due) for pause in self.pauses):
            self.miss(Span(due, due, 1))

    def miss(self, span: Span) -> None:
        self._add(span.record(NO_SCHEDULER, self.timing.timezone, self.now))

    def _fire(self, due: datetime, origin: Origin | None = None, copy: int = 0) -> None:
        if any(pause.covers(due) for pause in self.pauses):
            return
        origin = origin or (Origin.SCHEDULED if self.now - due < LATE else Origin.CATCH_UP)
        outcome: dict[str, Any] = JUST_DUE
        # Left waiting, it would start at the pause's end: a time in the past.
        if pause := next((pause for pause in self.pauses if pause.covers(self.now)), None):
            outcome = skipped("paused", f"before it could start, {pause}", self.now)
        timing = {"due_at": due, "start_by": self.job.start_by(due)}
        self._add({"origin": origin, "copy": copy, **timing, **outcome})

    def _add(self, particulars: dict[str, Any]) -> None:
        job = self.job
        self.runs.append(
            {
                "project_id": job.project_id,
                "operation_id": job.operation_id,
                "environment_id": job.environment_id,
                "agent_group_id": job.agent_group_id,
                "revision_id": job.revision_id,
                "job_id": job.job_id,
                "plan_id": job.plan_id,
                "request": job.request,
                "timezone": self.timing.timezone,
                "origin": Origin.SCHEDULED,
                "copy": 0,
                "start_by": None,
                "finished_at": None,
                "missed_until": None,
                "missed_count": None,
                **particulars,
            }
        )


def skipped(code: str, cause: str, now: datetime) -> dict[str, Any]:
    reason = f"Skipped: {cause}."
    return {"state": RunState.SKIPPED, "reason_code": code, "reason": reason, "finished_at": now}


def settle(job: DueJob, cues: Sequence[Cue], pauses: Sequence[Pause], now: datetime) -> Settlement:
    settlement = Settlement(job, stored(Timing, job.timing_json), pauses, now)
    # The job's next time is its clock's next time, unless a cue comes sooner.
    first = settlement.timing.next_after(job.next_due_at - TICK) if cues else job.next_due_at
    if first is not None and first <= now:
        settlement.follow_clock(first)
    elif first is not None:
        settlement.coming.append(first)
    for cue in cues:
        if cue.due_at is not None:
            settlement.follow_cue(cue, cue.due_at)
    return settlement
