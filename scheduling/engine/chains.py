"""Starts the jobs that follow other operations."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.due import skipped
from scheduling.engine.endings import Ending
from scheduling.engine.followers import Follower, read_followers
from scheduling.engine.pauses import Pauses
from scheduling.models import Gathering, Job, Run, RunState
from scheduling.recurrence import Timing, zone
from scheduling.shapes import stored
from scheduling.specs.chain import Chain
from scheduling.specs.inputs import Inputs

_REMEMBERED = timedelta(days=90)
_FAILURES = {RunState.FAILED, RunState.TIMED_OUT, RunState.LOST}
_STATES = {
    "success": {RunState.SUCCEEDED},
    "failure": _FAILURES,
    "end": {RunState.SUCCEEDED, RunState.CANCELLED, *_FAILURES},
}


def start_followers(endings: Sequence[Ending], now: datetime) -> None:
    projects = sql.each({ending.project_id for ending in endings})
    by_followed: dict[tuple[int, int], list[Follower]] = defaultdict(list)
    for follower in read_followers(Job.objects.filter(project__in=projects)):
        for operation_id in follower.followed:
            by_followed[operation_id, follower.job.environment_id].append(follower)
    cued = [
        (follower, ending.id)
        for ending in endings
        for follower in by_followed.get((ending.operation_id, ending.environment_id), ())
        if _is_cue(ending, follower.chain)
    ]
    if not cued:
        return
    causes = {run.pk: run for run in Run.objects.filter(pk__in=sql.each({pk for _, pk in cued}))}
    ready = _gather([(follower, causes[pk]) for follower, pk in cued], now)
    pauses = Pauses([follower.job.in_force for follower, _, _ in ready], now, now)
    rows = []
    for follower, cause, inputs in ready:
        skipping = [pause for pause in pauses.of(follower.job.in_force) if not pause.holds]
        outcome = skipped("paused", str(skipping[0]), now) if skipping else {}
        rows.append(follower.run(inputs, cause.timezone, now, follows_id=cause.pk, **outcome))
    sql.insert(Run, rows)
    announce(Topic.RUNS, Topic.PLANNING)


def _is_cue(ending: Ending, chain: Chain) -> bool:
    has_ended_before = ending.reason_code == "marked_succeeded"
    return ending.state in _STATES[chain.on] and not (has_ended_before and chain.on == "end")


def _gather(cued: Sequence[tuple[Follower, Run]], now: datetime) -> list[tuple[Follower, Run, str]]:
    """Those whose wait is over, each with its last cause and the inputs that it inherits."""
    waiting = Gathering.objects.filter(
        job__in=sql.each(
            {follower.job.pk for follower, _ in cued if follower.chain.until is not None}
        ),
        business_date__in={cause.business_date for _, cause in cued},
    )
    gatherings = {(each.job_id, each.business_date): each for each in waiting}
    ready = []
    for follower, cause in cued:
        day, given = cause.business_date, cause.settled
        kind = given.type if given.window else "default"
        inputs = Inputs(business_date=day, type=kind, window=given.window).to_json()
        if follower.chain.until is None:
            ready.append((follower, cause, inputs))
            continue
        new = Gathering(job=follower.job, business_date=day, timezone=cause.timezone, inputs=inputs)
        gathering = gatherings.setdefault((follower.job.pk, day), new)
        ended_at = cause.finished_at or now
        if gathering is new:
            daily = {"kind": "daily", "times": [follower.chain.until]}
            limit = Timing.parse({"triggers": daily, "timezone": cause.timezone})
            new.until = limit.next_after(ended_at) or now
        if gathering.is_open and ended_at <= gathering.until:
            gathering.succeeded += f" {cause.operation_id}"
            if given.window and not stored(Inputs, gathering.inputs).window:
                gathering.inputs = inputs
            if not follower.missing(gathering):
                gathering.is_open = False
                ready.append((follower, cause, gathering.inputs))
    sql.save(list(gatherings.values()))
    return ready


def give_up_waiting(now: datetime) -> None:
    """Records as missed each wait for several operations that has reached its limit."""
    overdue = Gathering.objects.filter(is_open=True, until__lt=now)
    # A success in time may be among the runs that are still to be noticed.
    if not overdue.exists() or _unnoticed_before(overdue):
        return
    with sql.engine_lock():
        gatherings = list(overdue)
        jobs = Job.objects.filter(pk__in=sql.each({each.job_id for each in gatherings}))
        followers = {follower.job.pk: follower for follower in read_followers(jobs)}
        rows = [_missed(followers[g.job_id], g, now) for g in gatherings if g.job_id in followers]
        overdue.update(is_open=False)
        Gathering.objects.filter(until__lt=now - _REMEMBERED).delete()
        if sql.insert(Run, rows):
            announce(Topic.RUNS)


def _missed(follower: Follower, gathering: Gathering, now: datetime) -> dict[str, Any]:
    missing = ", ".join(follower.missing(gathering)) or "its operations"
    limit = f"{gathering.until.astimezone(zone(gathering.timezone)):%H:%M} ({gathering.timezone})"
    reason = f"Missed: {missing} had not succeeded for {gathering.business_date} by {limit}."
    outcome = {"state": RunState.MISSED, "reason_code": "chain", "reason": reason}
    return follower.run(
        gathering.inputs, gathering.timezone, gathering.until, finished_at=now, **outcome
    )


def _unnoticed_before(overdue: QuerySet[Gathering]) -> bool:
    latest = overdue.order_by("-until").values("until")[:1]
    return Run.objects.filter(noticed=False, finished_at__lte=latest).exists()
