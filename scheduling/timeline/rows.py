"""Jobs in groups, and all that is drawn for each."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Case, F, QuerySet, TextField, Value, When
from django.db.models.functions import Concat

from scheduling.engine.pauses import Pauses
from scheduling.engine.usual import usual_durations
from scheduling.forecast.workload import with_deployment
from scheduling.models import Job, Pause
from scheduling.recurrence.moved import timing_of
from scheduling.recurrence.units import moment_of
from scheduling.specs.queues import SHARED
from scheduling.timeline.bars import Axis, Bar, merged
from scheduling.timeline.future import Cluster, planned_bars, planned_times
from scheduling.timeline.past import past_bars

GROUPINGS = {"project": "Project", "group": "Agent group", "queue": "Queue"}


class Row(NamedTuple):
    job: Job
    bars: list[Bar]
    pauses: list[Pause]
    usual: timedelta | None


def grouped(jobs: QuerySet[Job], grouping: str) -> QuerySet[Any]:
    """In order, each with the name of its group as `heading`, or None if it is in none."""
    if grouping == "queue":
        own = Concat(
            *("line", Value(" · "), "project__name", Value(" · "), "environment__name"),
            output_field=TextField(),
        )
        unplaced = When(line__isnull=True, then=Value(None, TextField()))
        heading = Case(unplaced, When(line__startswith=SHARED, then="line"), default=own)
        jobs = with_deployment(jobs).annotate(heading=heading)
    else:
        path = "plan__agent_group__name" if grouping == "group" else "project__name"
        jobs = jobs.annotate(heading=F(path))
    return jobs.order_by(F("heading").asc(nulls_last=True), "name", "pk")


def rows_of(jobs: Sequence[Job], axis: Axis, now: datetime) -> list[Row]:
    """For a page of jobs, which need `plan`. The number of queries is fixed."""
    ids = [job.pk for job in jobs]
    past, usual = past_bars(ids, axis, now), usual_durations(ids)
    links = [job.in_force for job in jobs]
    pauses = Pauses(links, moment_of(int(axis.start)), moment_of(int(axis.end)))

    @cache  # jobs share schedules
    def times_of(timing_json: str, moves: str) -> list[Cluster]:
        return planned_times(timing_of(timing_json, moves), axis, now.timestamp())

    rows = []
    for job in jobs:
        times: list[Cluster] = []
        if job.plan and not job.problem:
            with suppress(ValueError):  # the plan pass sets such a job aside
                times = times_of(job.plan.timing_json, job.plan.moves)
        # An `after_end` trigger's next time is known to the job alone.
        due = int(job.next_due_at.timestamp()) if job.next_due_at and not job.problem else 0
        if max(axis.start, now.timestamp()) < due < (times[0].first if times else axis.end):
            times = [Cluster(due, due, 1), *times]
        own, seconds = pauses.of(job.in_force), usual.get(job.pk, timedelta()).total_seconds()
        bars = merged([*past.get(job.pk, ()), *planned_bars(times, seconds, own)], axis)
        rows.append(Row(job, bars, own, usual.get(job.pk)))
    return rows
