"""All that must be so for a job to run now, line by line."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from scheduling.engine.followers import describe_waits
from scheduling.engine.missed import LATE
from scheduling.models import Cue, Job, Pause, Plan, Scope, ZoneSource
from scheduling.recurrence import Timing
from scheduling.releases.waiting import has_undeployed_changes, runs_latest_revision
from scheduling.why.days import closed_day, outside_dates
from scheduling.why.findings import Finding, about_pause, of_single_time, written
from scheduling.why.periods import zone_of
from scheduling.why.reach import pauses_under
from scheduling.why.service import agents, scheduler, waiting

_CHANGES_SHOWN = 3


def checklist(job: Job, now: datetime) -> list[Finding]:
    linked = Job.objects.select_related("plan", "schedule", "environment", "operation", "project")
    job = linked.annotate(runs_latest_revision=runs_latest_revision()).get(pk=job.pk)
    zone = zone_of(job)
    try:
        definition = [_assigned(job), _deployed(job)]
        times = list(_times(job, job.plan, now)) if job.plan and not job.problem else []
        problem = job.problem
    except ValueError:
        definition, times, problem = [], [], job.problem or "What is stored cannot be read."
    if problem:
        times = [Finding("unreadable", "problem", "Set aside", problem, "Save the job again.")]
    return [
        *definition,
        *_pauses(job, zone, now),
        *times,
        scheduler(now),
        *([agents(job.plan, now)] if job.plan else []),
        *waiting(job, zone),
    ]


def verdict(findings: Sequence[Finding]) -> str:
    """Of a checklist."""
    titles = dict.fromkeys(each.title for each in findings if each.status == "problem")
    return f"In the way: {'; '.join(titles)}." if titles else "Nothing stands in its way."


def _assigned(job: Job) -> Finding:
    starts = [f"on the schedule “{job.schedule}”"] if job.schedule else []
    starts += [(text := job.chain.describe())[0].lower() + text[1:]] if job.chain else []
    return Finding("assigned", "ok", "Assigned", f"“{job.operation}” runs {', and '.join(starts)}.")


def _deployed(job: Job) -> Finding:
    fix = f"Review the changes, and deploy them to {job.environment}."
    if job.plan is None:
        text = f"Only what is deployed runs in {job.environment}."
        return Finding("not_deployed", "problem", "Not deployed", text, fix)
    if has_undeployed_changes(job):
        text = f"{job.environment} runs it as it was deployed, without the latest edits."
        return Finding("undeployed_changes", "note", "Undeployed changes", text, fix)
    return Finding("deployed", "ok", "Deployed", f"It runs as saved, in {job.environment}.")


def _pauses(job: Job, zone: str, now: datetime) -> Iterator[Finding]:
    pauses = pauses_under(job, job.plan, now, now)
    for pause in pauses:
        effect = "Its latest time waits for the end." if pause.holds else "Its times get no run."
        fix = "End the pause, or wait for its end." if pause.ends_at else "End the pause."
        text = f"{about_pause(pause, zone)} {effect}"
        yield Finding("paused", "problem", "Paused", text, fix, pause_id=pause.pk)
    if not pauses:
        yield Finding("not_paused", "ok", "Not paused", "No toggle, window or freeze holds it.")


def _times(job: Job, plan: Plan, now: datetime) -> Iterator[Finding]:
    timing, zone = plan.timing, plan.timing.timezone
    outside = outside_dates(timing, now, now)
    yield outside or Finding("in_dates", "ok", "Within its dates", "It has started, and not ended.")
    source = ZoneSource(plan.zone_source).label
    text = f"{zone}, which is {source}. It is {written(now.replace(second=0), zone)} there."
    yield Finding("zone", "ok", "Time zone", text)
    open_day = Finding("open_day", "ok", "No holiday", "Its calendar takes nothing from today.")
    yield closed_day(timing, timing.local_date(now)) or open_day
    if not outside or job.next_due_at:
        yield _next_time(job, timing, now)
    changes = Pause.objects.one_times(now).filter(scope=Scope.JOB, target_id=job.pk)
    yield from (of_single_time(change, zone) for change in changes[:_CHANGES_SHOWN])
    for problem in (
        Cue.objects.filter(job=job).exclude(problem="").values_list("problem", flat=True)
    ):
        fix = "Correct the schedule's query, or its connection."
        yield Finding("query", "problem", "Its query fails", problem, fix)
    for text in describe_waits(job) if job.chained else ():
        yield Finding("chain", "note", "Waiting for other operations", text)


def _next_time(job: Job, timing: Timing, now: datetime) -> Finding:
    if (at := job.next_due_at) is None:
        if job.chained or not timing.foreseeable:
            return Finding(
                "by_event", "ok", "Next time", "It comes with an event, not by the clock."
            )
        text, fix = "The schedule has had its last time.", "Give the schedule another."
        return Finding("finished", "problem", "No next time", text, fix)
    when = written(at, timing.timezone)
    if now - at >= LATE:
        text = f"It was due at {when}, and no scheduler has come to it."
        return Finding("overdue", "problem", "Overdue", text, "See the scheduler's log.", at)
    for pause in pauses_under(job, job.plan, at, at):
        text = f"{when}, which a pause {'holds' if pause.holds else 'skips'}."
        return Finding("next_paused", "note", "Next time", text, at=at, pause_id=pause.pk)
    return Finding("next", "ok", "Next time", f"{when}.", at=at)
