"""What a person may do about one planned time: skip it, move it, or run it after all."""

import json
from datetime import datetime

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.starting import draft_job_run, start
from scheduling.actions.times_ahead import require_ahead
from scheduling.changes import Topic
from scheduling.engine.missed import TICK
from scheduling.engine.replan import record_overdue, refresh
from scheduling.models import Job, Pause, Role, Run, Scope
from scheduling.recurrence import Timing
from scheduling.shapes import Invalid

MOST_CHANGED = 100


def move_time(job: Job, at: datetime, to: datetime | None, *, by: Actor, reason: str = "") -> Pause:
    """Without `to`, the time is skipped. The schedule, and its other jobs, stay as they are."""
    with changing(by, role=Role.OPERATOR, within=job) as change:
        job = change.current(job)
        if job.plan is None or job.problem:
            raise Invalid.at(message="The job has no planned times.")
        changed = list(
            Pause.objects.one_times(change.now).filter(scope=job.scope, target_id=job.pk)
        )
        taken = {instant for each in changed for instant in (each.starts_at, each.moved_to)}
        if at in taken:
            raise Invalid.at(message="This time has been skipped or moved. Undo that first.")
        if at <= _present(change, job) or not _is_planned(job.timing, at):
            raise Invalid.at(message="This is not one of the job's coming times.")
        if len(changed) >= MOST_CHANGED:
            message = f"A job has at most {MOST_CHANGED} skipped or moved times. Pause it instead."
            raise Invalid.at(message=message)
        if to:
            require_ahead("to", to, _present(change, job))
        if to and (to in taken or _is_planned(job.timing, to)):
            raise Invalid.at("to", message="The job is planned for this time already.")
        facts = {"starts_at": at, "moved_to": to, "by": change.by, "reason": reason}
        pause = Pause.objects.create(
            kind=Pause.Kind.ONE_TIME, scope=Scope.JOB, target_id=job.pk, ends_at=at + TICK, **facts
        )
        refresh(Job.objects.filter(pk=job.pk), change.now)
        deed = "moved a time" if to else "skipped a time"
        change.audit(deed, job, after=json.dumps(facts, default=str))
        return pause


def restore_time(pause: Pause, *, by: Actor) -> None:
    """Undoes a skip or a move, while neither time has come."""
    moved = Job.with_deleted.filter(pk=pause.target_id).first()
    with changing(by, role=Role.OPERATOR, within=moved) as change:
        jobs = Job.objects.filter(pk=pause.target_id)
        record_overdue(jobs, change.now)
        job, sooner = jobs.first(), min(filter(None, [pause.starts_at, pause.moved_to]))
        if job is None or sooner <= _present(change, job):
            raise Invalid.at(message="It is too late to undo this.")
        Pause.objects.filter(pk=pause.pk, kind=Pause.Kind.ONE_TIME).delete()
        refresh(jobs, change.now)
        change.audit("restored a time", job, after=json.dumps({"at": str(pause.starts_at)}))


def run_past_time(job: Job, due_at: datetime, *, by: Actor) -> Run:
    """Runs the job now, as of a due time that was passed over."""
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=job) as change:
        if due_at > change.now:
            raise Invalid.at(message="This time has not come yet.")
        return start(change, draft_job_run(change.current(job), None, due_at))


def _present(change: Change, job: Job) -> datetime:
    return max(change.now, job.last_due_at or change.now)


def _is_planned(timing: Timing, at: datetime) -> bool:
    return timing.next_after(at - TICK) == at
