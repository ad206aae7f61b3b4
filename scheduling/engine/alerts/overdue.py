"""Finds the jobs that have not succeeded by a time of day."""

from collections import defaultdict
from datetime import datetime, time, timedelta

from django.db.models import OuterRef, Q, Subquery

from scheduling.engine import sql
from scheduling.engine.alerts.ledger import Kind, Ledger
from scheduling.engine.alerts.subjects import Subject, policy_of
from scheduling.engine.alerts.watch import AFTER_THE_FACT, projects_naming, record
from scheduling.models import Job, Origin, Run, RunState
from scheduling.recurrence import Timing
from scheduling.recurrence.words import clock_time
from scheduling.shapes import stored
from scheduling.specs.alerts import AlertRule

EVENT = "not_succeeded_by"
_DAY = timedelta(days=1)


def watch_overdue(now: datetime) -> None:
    """A job's latest run that was due in the day before the time needs a success since."""
    record(_survey, now)


def _survey(now: datetime) -> Ledger | None:
    found = []
    for deadline, watched in _deadlines(now).items():
        runs = Run.objects.filter(job=OuterRef("pk")).order_by("-pk")
        due = runs.filter(due_at__lt=deadline).exclude(origin__in=(Origin.MANUAL, *AFTER_THE_FACT))
        succeeded = runs.filter(state=RunState.SUCCEEDED)
        jobs = Job.objects.filter(pk__in=sql.each(watched)).values_list(
            "pk",
            *(Subquery(due.values(field)[:1]) for field in ("pk", "due_at", "reason_code")),
            Subquery(succeeded.values("finished_at")[:1]),
        )
        for job_id, run_id, due_at, code, succeeded_at in jobs:
            expected = run_id and due_at >= deadline - _DAY and code != "paused"
            if expected and not (succeeded_at and succeeded_at >= due_at):
                found += [(*entry, run_id) for entry in watched[job_id]]
    if not found:
        return None
    ledger = Ledger({subject for subject, *_ in found}, now)
    for subject, rule, when, run_id in found:
        reason = f"Run {run_id} had not succeeded by {when}."
        ledger.report(subject, Kind.OVERDUE, [rule], reason, run_id, ongoing=True)
    return ledger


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
