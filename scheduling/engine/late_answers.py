"""Accounts for the times that a `sql` trigger's query gave only after they had passed."""

from datetime import datetime

from scheduling.engine import sql
from scheduling.engine.answers import MOST_STEPS
from scheduling.engine.due import Settlement
from scheduling.engine.due_jobs import read_jobs
from scheduling.engine.missed import TICK, Span
from scheduling.engine.pauses import Pauses
from scheduling.models import Job, Run


def record_missed(passed: dict[Job, tuple[datetime, ...]], now: datetime) -> None:
    """Call it under the lock. It moves each job's last due time on, and so its :last_run."""
    jobs = {job.pk: job for job in passed}
    rows = read_jobs(Job.objects.filter(pk__in=sql.each(jobs)))
    if not rows:
        return
    pauses, runs, advanced = Pauses(rows, min(map(min, passed.values())), now), [], []
    for row in rows:
        job = jobs[row.job_id]
        assert job.plan is not None
        own = [at for at in passed[job] if at > max(job.plan.since, job.last_due_at or at - TICK)]
        missed = [at for at in own if not any(pause.covers(at) for pause in pauses.of(row))]
        settlement = Settlement(row, job.timing, (), now)
        if missed:
            counted = len(passed[job]) < MOST_STEPS
            last, count = (missed[-1], len(missed)) if counted else (now, None)
            settlement.miss(Span(missed[0], last, count))
        reason = "Missed: the query gave the time only after it had passed."
        runs += [run | {"reason_code": "late_answer", "reason": reason} for run in settlement.runs]
        # Never beyond a time that another of its triggers is still owed.
        if own and (job.next_due_at is None or own[-1] < job.next_due_at):
            job.last_due_at, job.version = own[-1], job.version + 1
            advanced.append(job)
    sql.insert(Run, runs, or_ignore=True)
    sql.save(advanced, ["last_due_at", "version"])
