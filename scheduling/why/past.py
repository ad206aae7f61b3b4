"""What became of a job's times in a period, by the plans and pauses in force then."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from scheduling.engine.missed import TICK
from scheduling.engine.records import scheduled_runs, unscheduled_runs
from scheduling.models import Job, Pause, Plan, Run, Scope
from scheduling.models.runs import FROM_SCHEDULE
from scheduling.shapes import format_duration
from scheduling.specs.project import KEEP_RUNS
from scheduling.why.findings import Finding, about_pause, of_run, of_single_time, written
from scheduling.why.not_due import not_due, not_in_force
from scheduling.why.periods import Period, zone_of
from scheduling.why.reach import pauses_under

MOST_TIMES = 50
# Enough to reach a `missed` record behind the held runs that its span encloses.
_RECORDS_BEFORE = 10


class _Term(NamedTuple):
    """The part of the period in which a plan was in force."""

    plan: Plan
    first: datetime
    last: datetime


def explain(job: Job, period: Period, now: datetime) -> list[Finding]:
    """Never empty. A period still to come is judged by what is in force now."""
    zone, terms = zone_of(job), list(_terms(job, period))
    try:
        times = list(islice(_times(terms), MOST_TIMES + 1))
    except ValueError:
        text = "The schedule that was stored for that time cannot be read."
        return [Finding("unreadable", "problem", "Set aside", text, "Save the job again.")]
    runs = _runs(job, period)
    ends = [at for _, at in times[MOST_TIMES:]] + [run.due_at for run in runs[MOST_TIMES:]]
    cut = min(ends, default=period.last + TICK)
    earlier = scheduled_runs().filter(job=job, due_at__lt=period.first).order_by("-due_at")
    before = list(earlier[:_RECORDS_BEFORE])

    found = [of_run(run, zone) for run in runs if run.due_at < cut]
    found += _without_runs(job, terms, [t for t in times if t[1] < cut], before + runs, zone, now)
    changes = Pause.objects.filter(kind=Pause.Kind.ONE_TIME, scope=Scope.JOB, target_id=job.pk)
    changes = changes.filter(starts_at__range=(period.first, cut - TICK))
    by_hand = [of_single_time(change, zone) for change in changes]
    found = sorted(found + by_hand, key=lambda finding: finding.at or period.first)
    if not (times or by_hand or any(run.origin in FROM_SCHEDULE for run in runs)):
        found = [*_absence(job, terms, period, zone), *found, *_under_way(before, period, zone)]
    elif terms:
        found = [*_changeover(job, terms, period, zone), *found]
    if ends:
        text = f"The job has more times from {written(cut, zone)} on."
        found.append(Finding("more", "note", "And more", text, see_at=cut))
    return found


def _terms(job: Job, period: Period) -> Iterator[_Term]:
    """A time at the very instant of a change belongs to the plan that ends there."""
    plans = job.plans.order_by("pk")
    opening = plans.filter(since__lt=period.first).last()
    later = plans.filter(since__gte=period.first, since__lt=period.last)
    chain = [*filter(None, [opening]), *later]
    ends = [*(plan.since for plan in chain[1:]), period.last]
    for plan, end in zip(chain, ends, strict=False):
        first, last = max(period.first, plan.since + TICK), min(end, plan.until or end)
        if first <= last:
            yield _Term(plan, first, last)


def _times(terms: list[_Term]) -> Iterator[tuple[Plan, datetime]]:
    for plan, first, last in terms:
        yield from ((plan, at) for at in takewhile(last.__ge__, plan.timing.times(first - TICK)))


def _runs(job: Job, period: Period) -> list[Run]:
    kinds = (scheduled_runs(), unscheduled_runs())
    due = (runs.filter(job=job, due_at__range=(period.first, period.last)) for runs in kinds)
    found = [run for runs in due for run in runs.order_by("due_at")[: MOST_TIMES + 1]]
    return sorted(found, key=lambda run: (run.due_at, run.pk))


def _without_runs(
    job: Job,
    terms: list[_Term],
    times: list[tuple[Plan, datetime]],
    records: list[Run],
    zone: str,
    now: datetime,
) -> Iterator[Finding]:
    """Times that follow each other with one cause make one finding."""
    ran = {run.due_at for run in records if run.origin in FROM_SCHEDULE}
    bare = [(plan, at) for plan, at in times if at not in ran]
    plans = {plan for plan, _ in bare}
    pauses = {term.plan: pauses_under(job, *term) for term in terms if term.plan in plans}

    def cause(time: tuple[Plan, datetime]) -> Finding:
        plan, at = time
        if covering := [pause for pause in pauses[plan] if pause.covers(at)]:
            return _paused(min(covering, key=lambda pause: pause.holds), zone)
        for run in records:
            if run.missed_until and run.due_at <= at <= run.missed_until:
                return of_run(run, zone)
        return _unrecorded(job, at, now)

    for finding, group in groupby(bare, cause):
        first, *others = (at for _, at in group)
        if finding.run_id and finding.at and finding.at >= terms[0].first:
            continue  # the record is listed in its own right
        when = f"Due at {written(first, zone)}"
        if others:
            when = f"Due {len(others) + 1} times from {written(first, zone)}"
            when += f" to {written(others[-1], zone)}"
        yield replace(finding, text=f"{when}. {finding.text}", at=first)


def _paused(pause: Pause, zone: str) -> Finding:
    text = about_pause(pause, zone)
    if pause.holds:
        text += " Of the times that it holds, only the latest runs, at its end."
    title = "Held by a pause" if pause.holds else "Skipped by a pause"
    fix = "" if pause.holds else "The pause's page can run a time that it passed over."
    return Finding("paused", "problem", title, text, fix, pause_id=pause.pk)


def _unrecorded(job: Job, at: datetime, now: datetime) -> Finding:
    if at > now:
        return Finding("planned", "ok", "Planned", "It is still to come, and no pause covers it.")
    if job.problem and (job.last_due_at is None or at > job.last_due_at):
        return Finding("unreadable", "problem", "Set aside", job.problem, "Save the job again.")
    if job.next_due_at and job.next_due_at <= at:
        text = "No scheduler has come to it yet."
        return Finding("no_scheduler", "problem", "Overdue", text, "Start one with “rota serve”.")
    keep = job.operation.keep_runs or job.project.keep_runs or KEEP_RUNS
    kept = f"Its runs are kept for {format_duration(keep)}"
    if at < now - keep:
        text = f"No pause covered it, and its record has been pruned. {kept}."
        return Finding("pruned", "note", "History pruned", text)
    text = f"No pause covered it, and there is no record. {kept} now, but perhaps were not then."
    return Finding("no_record", "problem", "No record", text)


def _absence(job: Job, terms: list[_Term], period: Period, zone: str) -> list[Finding]:
    if not terms:
        return [not_in_force(job, period.first, zone)]
    plan, first, last = terms[-1]
    pauses = [
        Finding("paused", "note", "Also paused", about_pause(pause, zone), pause_id=pause.pk)
        for pause in pauses_under(job, plan, first, last)[:MOST_TIMES]
    ]
    return [*_changeover(job, terms, period, zone), not_due(plan, first, last), *pauses]


def _changeover(job: Job, terms: list[_Term], period: Period, zone: str) -> list[Finding]:
    """If the job was in force for only a part of the period."""
    if terms[0].first > period.first:
        return [not_in_force(job, period.first, zone)]
    return [not_in_force(job, period.last, zone)] if terms[-1].last < period.last else []


def _under_way(before: list[Run], period: Period, zone: str) -> list[Finding]:
    started = [run for run in before if run.started_at and run.started_at <= period.last]
    return [of_run(run, zone) for run in started if (run.finished_at or period.last) > period.first]
