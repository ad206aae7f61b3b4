"""What somebody began and may have forgotten: pauses without an end, and undeployed changes."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, Min, Model, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from console.pause_targets import ROWS, seen_by, things_at, title_of
from console.tables import jobs as job_table
from console.today.portion import Portion
from scheduling.actions import Actor
from scheduling.engine import sql
from scheduling.models import AuditEntry, Environment, Job, Pause, Project, Release, Scope
from scheduling.releases.waiting import has_undeployed_changes, runs_latest_revision

FORGOTTEN_AFTER = timedelta(days=7)


class Forgotten(NamedTuple):
    pause: Pause
    thing: Model
    title: str


class Undeployed(NamedTuple):
    project: Project
    environment: Environment
    jobs: int


def forgotten(by: Actor, now: datetime, most: int) -> Portion:
    """Longest first."""
    still_there = [Q(scope=scope, target_id__in=rows.values("pk")) for scope, rows in ROWS.items()]
    pauses = Pause.objects.active(now).filter(
        seen_by(by),
        Q(*still_there, Q(scope=Scope.EVERYTHING), _connector=Q.OR),
        ends_at=None,
        starts_at__lte=now - FORGOTTEN_AFTER,
    )
    shown, total = Portion.of(pauses.order_by("starts_at", "pk"), most)
    things = things_at((pause.scope, pause.target_id) for pause in shown)
    found = [(pause, things.get((pause.scope, pause.target_id))) for pause in shown]
    return Portion([Forgotten(p, thing, title_of(thing)) for p, thing in found if thing], total)


def undeployed(by: Actor, most: int) -> Portion:
    """Each project and environment where jobs run something other than what is saved."""
    environments = Environment.objects.filter(deploys_on_save=False).in_bulk()
    if not environments:
        return Portion([], 0)
    jobs = by.visible(Job.objects.filter(environment__in=list(environments)))
    differs = (
        Q(plan=None)
        | ~Q(runs_latest_revision())
        | ~Q(plan__request=F("definition"))
        | ~Q(plan__schedule=F("schedule")) & ~Q(plan__schedule=None, schedule=None)
    )
    counts: Counter[tuple[int, int]] = Counter()
    for project, environment, count, _ in _grouped(jobs.filter(differs)):
        counts[project, environment] += count
    for project, environment, count, _ in _retimed(jobs.exclude(differs)):
        counts[project, environment] += count
    first = counts.most_common(most)
    projects = Project.objects.in_bulk([project for (project, _), _ in first])
    rows = [Undeployed(projects[p], environments[e], count) for (p, e), count in first]
    return Portion(rows, len(counts))


def _retimed(jobs: QuerySet[Job]) -> list[Any]:
    """Times cannot be compared in SQL, so one job speaks for all that have the same ones.

    Only an edited schedule can differ from a plan, and not from one deployed since the last edit.
    A rollback, or a change of zone or calendar, makes a new plan of older times.
    """
    edits = AuditEntry.objects.filter(
        target_model="schedule", target_id=OuterRef("schedule"), action="changed"
    )
    deployed = Release.objects.filter(
        project=OuterRef("project"),
        environment=OuterRef("environment"),
        created_at=OuterRef("plan__since"),
        number=Coalesce("previous_number", 0) + 1,  # as no rollback's is
    )
    edited_since = Exists(edits.filter(at__gte=OuterRef("plan__since")))
    doubtful = jobs.filter(Exists(edits), edited_since | ~Exists(deployed))
    groups = _grouped(doubtful, "schedule", "plan__timing_json", "plan__schedule_timezone")
    samples = job_table.rows().filter(pk__in=sql.each([sample for *_, sample in groups]))
    behind = {job.pk for job in samples if has_undeployed_changes(job)}
    return [group for group in groups if group[-1] in behind]


def _grouped(jobs: QuerySet[Job], *also_by: str) -> list[Any]:
    groups = jobs.values("project", "environment", *also_by).annotate(n=Count("pk"), one=Min("pk"))
    return list(groups.values_list("project", "environment", "n", "one"))
