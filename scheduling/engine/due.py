"""Works out what a job whose time has come is owed. Reads and writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Any

from scheduling.engine.due_jobs import DueJob
from scheduling.engine.missed import (
    LATE,
    NO_SCHEDULER,
    TICK,
    Span,
    backwards,
    span_of,
)
from scheduling.models import Cue, Origin, Pause, RunState
from scheduling.recurrence import Timing
from scheduling.recurrence.moved import MovedTiming, timing_of
from scheduling.shapes import stored
from scheduling.specs import RunRequest
from scheduling.specs.inputs import Inputs

JUST_DUE = {"state": RunState.WAITING, "reason_code": "due", "reason": "Waiting for a scheduler."}
_ORIGINS: dict[str, Origin] = {
    Cue.Kind.SCHEDULER_START: Origin.STARTUP,
}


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
        latest, following = first, _time_after(self.job.timing_json, self.job.moves, first)
        if following is not None and following <= self.now:
            latest = self.timing.latest_until(first, self.now) or following
            following = self.timing.next_after(latest)
        self.reached.append(latest)
        self.coming += [following] if following else []
        owed = self._owed(first, latest)
        last_missed = owed[0] - TICK if owed else latest
        if last_missed >= first and (span := span_of(self.timing, first, last_missed, self.pauses)):
            self.miss(span)
        for due in owed:
            # On time or not, it must not be skipped for overlapping those before it.
            self._fire(due, Origin.CATCH_UP if len(owed) > 1 else None)
        if self.pauses and (held := self._latest_held(first, latest)):
            self._fire(held)

    def follow_cue(self, cue: Cue, due: datetime) -> None:
        if due > self.now:
            self.coming.append(due)
            return
        self.reached.append(due)
        self.fired.append(cue)
        in_time = self.now - due < self.job.policy.patience or cue.kind == Cue.Kind.AFTER_END
        if not (in_time or self._covering(due)):
            self.miss(Span(due, due, 1))
        elif cue.booted:
            self._fire_on([int(agent_id) for agent_id in cue.booted.split()], due)
        else:
            self._fire(due, _ORIGINS.get(cue.kind), cue.copy)

    def miss(self, span: Span) -> None:
        self._add(span.record(NO_SCHEDULER, self.timing.timezone, self.now))

    def _owed(self, first: datetime, latest: datetime) -> list[datetime]:
        """The times outside pauses that still run, oldest first."""
        most, patience = self.job.policy
        if most > 1:
            return sorted(islice(backwards(self.timing, first, latest, self.pauses), most))
        return [latest] if self.now - latest < patience and not self._covering(latest) else []

    def _latest_held(self, first: datetime, latest: datetime) -> datetime | None:
        """However old it is: a window must not drop a time, even with no scheduler there."""
        skipping = [pause for pause in self.pauses if not pause.holds]
        spans = [
            (max(first, pause.starts_at), min(latest, (pause.ends_at or latest + TICK) - TICK))
            for pause in self.pauses
            if pause.holds
        ]
        found: datetime | None = None
        for start, end in sorted(spans, key=itemgetter(1), reverse=True):
            if found and found >= end:
                break
            at = next(backwards(self.timing, start, end, skipping), None)
            found = max(filter(None, [found, at]), default=None)
        return found

    def _covering(self, instant: datetime) -> list[Pause]:
        return [pause for pause in self.pauses if pause.covers(instant)]

    def _fire(self, due: datetime, origin: Origin | None = None, copy: int = 0) -> None:
        outcome: dict[str, Any] = JUST_DUE
        if covering := self._covering(due):
            if not all(pause.holds for pause in covering):
                return
            origin = Origin.HELD
        # Left waiting, it would start at the pause's end: a time in the past.
        elif pause := next((each for each in self._covering(self.now) if not each.holds), None):
            outcome = skipped("paused", f"before it could start, {pause}", self.now)
        origin = origin or (Origin.SCHEDULED if self.now - due < LATE else Origin.CATCH_UP)
        timing = {"due_at": due, "start_by": self.job.start_by(due)}
        if isinstance(self.timing, MovedTiming) and (planned := self.timing.moved_from(due)):
            outcome = outcome | {"inputs": self._inputs_for(planned)}
        self._add({"origin": origin, "copy": copy, **timing, **outcome})

    def _fire_on(self, agent_ids: list[int], due: datetime) -> None:
        """A run on each machine that has booted, each with a due time of its own."""
        for index, agent_id in enumerate(agent_ids):
            earlier = len(self.runs)
            self.reached.append(due + index * TICK)
            self._fire(due + index * TICK, Origin.STARTUP)
            for run in self.runs[earlier:]:
                run |= {"pinned_agent_id": agent_id, "on_primary": False}

    def _inputs_for(self, planned: datetime) -> str:
        """A month-end that is moved to the next morning still works on the month's last day."""
        day = self.timing.local_date(planned)
        if stored(RunRequest, self.job.request).business_date == "previous_business_day":
            day = self.timing.calendar.previous_business_day(day)
        return Inputs(business_date=day).to_json()

    def _add(self, particulars: dict[str, Any]) -> None:
        job = self.job
        self.runs.append(
            {
                "project_id": job.project_id,
                "operation_id": job.operation_id,
                "environment_id": job.environment_id,
                "agent_group_id": job.agent_group_id,
                "pinned_agent_id": job.pinned_agent_id,
                "on_primary": job.on_primary,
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
                "admitted": False,
                "ready_at": None,
                **particulars,
            }
        )


@lru_cache(maxsize=1_024)  # jobs that are due together mostly share their schedule
def _time_after(timing_json: str, moves: str, instant: datetime) -> datetime | None:
    return timing_of(timing_json, moves).next_after(instant)


def skipped(code: str, cause: str, now: datetime) -> dict[str, Any]:
    reason = f"Skipped: {cause}."
    return {"state": RunState.SKIPPED, "reason_code": code, "reason": reason, "finished_at": now}


def settle(job: DueJob, cues: Sequence[Cue], pauses: Sequence[Pause], now: datetime) -> Settlement:
    settlement = Settlement(job, timing_of(job.timing_json, job.moves), pauses, now)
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
