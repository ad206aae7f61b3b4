"""Finds the jobs that have not succeeded by a time of day."""

from collections import defaultdict
from datetime import datetime, time, timedelta

from django.db.models import Max, Q, QuerySet

from scheduling.engine import sql
from scheduling.engine.alerts.ledger import Kind, Ledger
from scheduling.engine.alerts.subjects import Subject, policy_of
from scheduling.engine.alerts.watch import AFTER_THE_FACT, projects_naming, record
from scheduling.engine.followers import read_followers
from scheduling.engine.pauses import Pauses
from scheduling.models import Job, Origin, Run, RunState
from scheduling.recurrence import Timing
from scheduling.recurrence.words import clock_time
from scheduling.shapes import stored
from scheduling.specs.alerts import AlertRule

EVENT = "not_succeeded_by"
_DAY = timedelta(days=1)
_UNATTENDED = ~Q(origin__in=(Origin.MANUAL, *AFTER_THE_FACT))

# The id and due time of the run since which a job must have succeeded.
Cause = tuple[int, datetime]


def watch_overdue(now: datetime) -> None:
    """A job's latest run that was due in the day before the time needs a success since."""
    record(_survey, now)


def _survey(now: datetime) -> Ledger | None:
    found = []
    for deadline, watched in _deadlines(now).items():
        jobs = Job.objects.filter(pk__in=sql.each(watched))
        expected = _by_what_they_follow(jobs, deadline) | _by_their_own_runs(jobs, deadline)
        causes = {job_id: cause for job_id, cause in expected.items() if cause}
        successes = Run.objects.filter(
            job__in=sql.each(causes), state=RunState.SUCCEEDED, finished_at__gte=deadline - _DAY
        )
        latest = dict(successes.values_list("job").annotate(Max("finished_at")))
        for job_id, (run_id, due_at) in causes.items():
            if job_id not in latest or latest[job_id] < due_at:
                found += [(*entry, run_id) for entry in watched[job_id]]
    if not found:
        return None
    ledger = Ledger({subject for subject, *_ in found}, now)
    for subject, rule, when, run_id in found:
        reason = f"It had not succeeded by {when}."
        ledger.report(subject, Kind.OVERDUE, [rule], reason, run_id, ongoing=True)
    return ledger


def _by_their_own_runs(jobs: QuerySet[Job], deadline: datetime) -> dict[int, Cause | None]:
    """None for a job whose run succeeded or was paused: nothing more is expected of it."""
    recent = Run.objects.filter(_UNATTENDED, due_at__gte=deadline - _DAY, due_at__lt=deadline)
    latest = recent.filter(job__in=jobs).values("job").annotate(last=Max("pk")).values("last")
    runs = Run.objects.filter(pk__in=latest)
    return {
        job_id: None if state == RunState.SUCCEEDED or code == "paused" else (run_id, due_at)
        for job_id, run_id, due_at, state, code in runs.values_list(
            "job", "pk", "due_at", "state", "reason_code"
        )
    }


def _by_what_they_follow(jobs: QuerySet[Job], deadline: datetime) -> dict[int, Cause | None]:
    """A chained job has no run to show when the one before it failed, or is still at work."""
    followers = [each for each in read_followers(jobs) if each.chain.on != "failure"]
    if not followers:
        return {}
    followed = sql.each({pk for each in followers for pk in each.followed})
    runs = Run.objects.filter(_UNATTENDED, operation__in=followed).exclude(reason_code="paused")
    runs = runs.filter(due_at__gte=deadline - _DAY, due_at__lt=deadline)
    rows = runs.values_list("operation", "environment").annotate(Max("pk"), Max("due_at"))
    latest = {(operation, place): (run_id, due_at) for operation, place, run_id, due_at in rows}
    pauses = Pauses([each.job.in_force for each in followers], deadline, deadline)
    return {
        each.job.pk: max(causes)
        for each in followers
        if not pauses.of(each.job.in_force)
        and (
            causes := [
                c for pk in each.followed if (c := latest.get((pk, each.job.environment_id)))
            ]
        )
    }


def _deadlines(now: datetime) -> dict[datetime, dict[int, list[tuple[Subject, AlertRule, str]]]]:
    """For the latest instant at which each watched time of day came, its rules by job."""
    asking = Q(project__in=projects_naming(EVENT)) | Q(alerts__contains=f'"{EVENT}"')
    jobs = Job.objects.filter(asking, plan__isnull=False, problem="").values_list(
        *("project", "operation", "environment", "pk"),
        *("project__definition", "alerts", "plan__timing_json"),
    )
    deadlines: dict[datetime, dict[int, list[tuple[Subject, AlertRule, str]]]] = defaultdict(dict)
    for *links, definition, alerts, timing_json in jobs:
        try:
            timing = stored(Timing, timing_json)
        except ValueError:  # the plan pass sets it aside, which is an alert of its own
            continue
        for rule in policy_of(definition, alerts).on(EVENT):
            assert rule.not_succeeded_by is not None
            when = f"{clock_time(rule.not_succeeded_by)} ({timing.timezone})"
            watched = deadlines[_latest(timing, rule.not_succeeded_by, now)]
            watched.setdefault(links[3], []).append((Subject(*links), rule, when))
    return deadlines


def _latest(timing: Timing, time_of_day: time, now: datetime) -> datetime:
    wall = datetime.combine(timing.local_date(now), time_of_day)
    today = timing.wall_to_utc(wall)
    return today if today <= now else timing.wall_to_utc(wall - _DAY)
