"""Brings saved definitions into force."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import F, Q, QuerySet

from scheduling.engine import sql
from scheduling.engine.replan import Terms, refresh, replan, retire
from scheduling.models import Calendar, Deployment, Environment, Job, Revision, Schedule


@dataclass
class Touched:
    """Ids of what a change has saved."""

    operations: set[int] = field(default_factory=set)
    schedules: set[int] = field(default_factory=set)
    calendars: set[int] = field(default_factory=set)
    jobs: set[int] = field(default_factory=set)
    projects: set[int] = field(default_factory=set)
    # Of projects whose variables, secrets or connections have changed.
    values: set[int] = field(default_factory=set)
    # Of those among them whose connections have.
    connections: set[int] = field(default_factory=set)
    # Whether the organisation's or an agent group's zone has changed.
    zones: bool = False
    # Whether an agent group, or an environment's choice of one, has changed.
    places: bool = False

    def jobs_reached(self) -> QuerySet[Job] | None:
        """Those whose times or spacing rule may have changed. None if there can be none."""
        ids = {
            "pk": self.jobs,
            "operation": self.operations,
            "schedule": self.schedules,
            "schedule__calendar": self.calendars,
            "project": self.projects,
        }
        links = [Q(**{f"{path}__in": sql.each(pks)}) for path, pks in ids.items() if pks]
        if self.zones:
            return Job.objects.all()
        return Job.objects.filter(Q(*links, _connector=Q.OR)) if links else None


def deploy_on_save(touched: Touched, now: datetime) -> None:
    if touched.operations:
        latest = Revision.objects.filter(
            operation__in=sql.each(touched.operations), number=F("operation__revision_number")
        )
        revisions = dict(latest.values_list("operation", "pk"))
        for environment in Environment.objects.filter(deploys_on_save=True):
            pin(revisions, environment)
    wishes = {}
    if touched.jobs or touched.schedules:
        concerned = Q(pk__in=sql.each(touched.jobs)) | Q(schedule__in=sql.each(touched.schedules))
        jobs = Job.objects.filter(concerned, environment__deploys_on_save=True)
        rows = jobs.values_list("pk", "schedule", "definition")
        terms = _terms_of({schedule for _, schedule, _ in rows if schedule})
        wishes = {pk: (terms[schedule], request) for pk, schedule, request in rows}
        replan(wishes, now)
    if touched.calendars:
        following = Job.objects.filter(plan__calendar__in=sql.each(touched.calendars))
        refresh(following.exclude(pk__in=sql.each(wishes)), now)


def pin(revisions: Mapping[int, int | None], environment: Environment) -> None:
    """Gives each operation, by id, its revision there. None takes it out of the environment."""
    existing = environment.deployments.filter(operation__in=sql.each(revisions))
    pins = {row[0]: row[1:] for row in existing.values_list("operation", "pk", "revision")}
    new, changed, where = [], [], environment.pk
    for operation, revision in revisions.items():
        if revision and operation not in pins:
            new.append(
                {"operation_id": operation, "environment_id": where, "revision_id": revision}
            )
        elif revision and revision != pins[operation][1]:
            changed.append({"id": pins[operation][0], "revision_id": revision})
    sql.update(Deployment, changed)
    sql.insert(Deployment, new)
    if withdrawn := [pk for pk, revision_id in revisions.items() if revision_id is None]:
        environment.deployments.filter(operation__in=sql.each(withdrawn)).delete()


def undeploy(job_ids: Collection[int], now: datetime) -> None:
    if job_ids:
        retire(job_ids, now)
        Job.objects.filter(pk__in=sql.each(job_ids)).update(plan=None, problem="")


def _terms_of(schedule_ids: Collection[int]) -> dict[int | None, Terms]:
    schedules = Schedule.objects.filter(pk__in=sql.each(schedule_ids))
    rows = schedules.values_list("pk", "definition", "calendar", "anchor")
    used = sql.each({calendar for _, _, calendar, _ in rows if calendar})
    calendars = {each.pk: each for each in Calendar.with_deleted.filter(pk__in=used)}
    terms: dict[int | None, Terms] = {None: Terms.of_schedule(None)}
    for pk, definition, calendar, anchor in rows:
        terms[pk] = Terms.of_definition(pk, definition, calendars.get(calendar), anchor)
    return terms
