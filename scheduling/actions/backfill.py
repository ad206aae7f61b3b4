"""Runs a job for its past due times. The preview and the action call one function."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from itertools import takewhile
from typing import NamedTuple

from django.db.models import Q

from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.actions.placing import granted_place
from scheduling.actions.starting import draft_job_run, foresee, require_thaw
from scheduling.changes import Topic
from scheduling.engine import sql
from scheduling.engine.due import JUST_DUE
from scheduling.engine.missed import TICK
from scheduling.models import Job, Origin, Pause, Role, Run, RunState
from scheduling.models.runs import LIVE_STATES
from scheduling.recurrence import Timing, zone
from scheduling.recurrence.hindsight import begun_by
from scheduling.shapes import Invalid
from scheduling.specs.backfill import MOST_RUNS, Backfill
from scheduling.specs.inputs import Inputs, Window
from scheduling.specs.windows import window_until

# How far back the due time before the first is looked for.
_LOOK_BACK = timedelta(days=400)
_SHARED = (
    *("project_id", "operation_id", "environment_id", "revision_id", "job_id", "plan_id"),
    *("request", "timezone"),
)


class Fill(NamedTuple):
    due_at: datetime
    window: Window | None


@dataclass
class Proposal:
    # What each of its runs will be, but for the due time and the window.
    model: Run
    fills: list[Fill] = field(default_factory=list)
    # How many times are left out because they succeeded, or have a run waiting or running.
    succeeded: int = 0
    live: int = 0


def propose(job: Job, wish: Backfill, now: datetime) -> Proposal:
    """By the job's schedule as it is now, whatever its start date. Raises `Invalid`."""
    if job.problem:
        raise Invalid.at(message=job.problem)
    proposal = Proposal(draft_job_run(job, None, now))
    foresee(proposal.model)
    today = job.timing.local_date(now)
    if wish.first_day > today:
        raise Invalid.at("from", message="A backfill runs past times, and this day is to come.")
    timing = begun_by(Timing.take(job.timing), wish.first_day - _LOOK_BACK, now)
    start, end = (
        datetime.combine(day, time(), zone(timing.timezone))
        for day in (wish.first_day, min(wish.last_day, today) + timedelta(days=1))
    )
    # A time that the scheduler has yet to reach is the scheduler's.
    last = min(end - TICK, now, (job.next_due_at or end) - TICK)
    changes = Pause.objects.filter(scope=job.scope, target_id=job.pk, moved_to__isnull=False)
    moved = dict(changes.values_list("starts_at", "moved_to"))
    runs = job.runs.filter(
        Q(due_at__range=(start, last)) | Q(due_at__in=changes.values("moved_to"))
    )
    # Sorted out here: asked for a state, SQLite would read every job's runs in that state.
    states = list(runs.values_list("due_at", "state"))
    live = {due for due, state in states if state in LIVE_STATES}
    done = () if wish.include_succeeded else (RunState.SUCCEEDED,)
    succeeded = {due for due, state in states if state in done}
    windowed = proposal.model.revision.spec.data_window
    previous = timing.latest_until(start - _LOOK_BACK, start - TICK) or start
    for due in takewhile(last.__ge__, timing.times(start - TICK)):
        # A time that was moved has its run at the new time.
        instants = {due, moved.get(due) or due}
        if instants & live or max(instants) > now:
            proposal.live += 1
        elif instants & succeeded:
            proposal.succeeded += 1
        elif len(proposal.fills) == MOST_RUNS:
            message = f"A backfill makes at most {MOST_RUNS:,} runs. Choose fewer days."
            raise Invalid.at("to", message=message)
        else:
            window = window_until(due, timing.timezone, {}, previous) if windowed else None
            proposal.fills.append(Fill(due, window))
        previous = due
    return proposal


def backfill(job: Job, wish: Backfill, *, by: Actor) -> list[int]:
    """Returns the ids of its runs, oldest first."""
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=job) as change:
        require_thaw(change)
        job = change.current(job)
        proposal = propose(job, wish, change.now)
        if not proposal.fills:
            raise Invalid.at(message="No time in these days is left to run.")
        shared = {column: getattr(proposal.model, column) for column in _SHARED}
        shared |= {**granted_place(proposal.model)._asdict(), "requested_by": change.by}
        shared |= {"origin": Origin.BACKFILL, **JUST_DUE}
        # A window that is given up front leaves the mark alone.
        rows = [
            shared | {"due_at": due, "inputs": Inputs(window=window).to_json()}
            for due, window in proposal.fills
        ]
        change.audit("backfilled", job, after=wish.to_json())
        return sql.insert(Run, rows)
