"""Puts new plans in force. The only writer of a job's timing besides the plan pass."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from scheduling.changes import Topic, announce
from scheduling.engine import cues, sql
from scheduling.engine.missed import TICK
from scheduling.engine.queues import plan_columns
from scheduling.models import Cue, Job, Plan
from scheduling.recurrence import Timing
from scheduling.shapes import remembered, remembering, stored
from scheduling.specs import RunRequest


class NewPlan(NamedTuple):
    job_id: int
    job_version: int
    columns: dict[str, Any]
    timing: Timing
    # Its first time is the next after this.
    after: datetime


def put_in_force(plans: Sequence[NewPlan], now: datetime) -> None:
    """Call it under the lock."""
    if not plans:
        return
    copied, is_chained = cache(plan_columns), cache(_is_chained)
    rows = [
        {"job_id": each.job_id, "since": now, **each.columns, **copied(each.columns["request"])}
        for each in plans
    ]
    with remembering():
        cued = _restart_cues(plans)
        jobs = []
        for each, plan_id in zip(plans, sql.insert(Plan, rows), strict=True):
            due_at = first_time(each.timing, each.after)
            if each.job_id in cued:
                due_at = min(cued[each.job_id], due_at or cued[each.job_id])
            jobs.append(
                {
                    "id": each.job_id,
                    "plan_id": plan_id,
                    "next_due_at": due_at,
                    "problem": "",
                    "chained": is_chained(each.columns["request"]),
                    "version": each.job_version + 1,
                }
            )
    sql.update(Job, jobs)
    announce(Topic.PLANNING)


def first_time(timing: Timing, after: datetime) -> datetime | None:
    """An answer that was remembered before the lock stands only if it has not passed since."""
    asked_at, answer = _look_ahead(timing, after=after)
    if asked_at <= after and (answer is None or after < answer):
        return answer
    return _next_after(timing, after)


@remembered
def _look_ahead(timing: Timing, *, after: datetime) -> tuple[datetime, datetime | None]:
    return after, timing.next_after(after)


@remembered
def _next_after(timing: Timing, after: datetime) -> datetime | None:
    return timing.next_after(after)


@remembered
def _cues_wanted(timing: Timing) -> list[tuple[str, int]]:
    return list(cues.wanted(timing))


def _is_chained(request: str) -> bool:
    return stored(RunRequest, request).after is not None


def _restart_cues(plans: Sequence[NewPlan]) -> dict[int, datetime]:
    """Returns the earliest time that each job's cues have, if they have any."""
    saved = Cue.objects.filter(job__in=sql.each([each.job_id for each in plans]))
    earlier = {(cue.job_id, cue.kind, cue.copy): cue for cue in saved}
    kept, earliest = [], dict[int, datetime]()
    for job_id, _, _, timing, after in plans:
        for kind, copy in _cues_wanted(timing):
            cue = earlier.pop((job_id, kind, copy), Cue(job_id=job_id, kind=kind, copy=copy))
            kept.append(_restarted(cue, timing, after))
            if cue.due_at:
                earliest[job_id] = min(cue.due_at, earliest.get(job_id, cue.due_at))
    sql.save(kept)
    Cue.objects.filter(pk__in=sql.each([cue.pk for cue in earlier.values()])).delete()
    return earliest


def _restarted(cue: Cue, timing: Timing, after: datetime) -> Cue:
    cue.due_at, cue.problem, cue.booted = None, "", ""
    if cue.kind == Cue.Kind.SQL:
        cue.ask_at = after
    elif cue.kind == Cue.Kind.AFTER_END and cue.fired_at is None:
        cue.due_at = timing.next_allowed(after + TICK)
    return cue
