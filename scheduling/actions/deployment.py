"""Brings saved definitions into force."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import F, Q, QuerySet

from scheduling.engine import sql
from scheduling.engine.replan import Terms, refresh, replan, retire
from scheduling.models import Deployment, Environment, Job, Revision, Schedule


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
    if touched.jobs or touched.schedules:
        concerned = Q(pk__in=sql.each(touched.jobs)) | Q(schedule__in=sql.each(touched.schedules))
        jobs = Job.objects.filter(concerned, environment__deploys_on_save=True)
        schedules = Schedule.objects.filter(pk__in=jobs.values("schedule"))
        terms: dict[int | None, Terms] = {
            each.pk: Terms.of_schedule(each) for each in schedules.select_related("calendar")
        }
        terms[None] = Terms.of_schedule(None)
        rows = jobs.values_list("pk", "schedule", "definition")
        replan({pk: (terms[schedule], request) for pk, schedule, request in rows}, now)
    if touched.calendars:
        refresh(Job.objects.filter(plan__calendar__in=sql.each(touched.calendars)), now)


def pin(revisions: Mapping[int, int | None], environment: Environment) -> None:
    """Gives each operation, by id, its revision there. None takes it out of the environment."""
    existing = environment.deployments.filter(operation__in=sql.each(revisions))
    pins = {each.operation_id: each for each in existing}
    changed = []
    for operation_id, revision_id in revisions.items():
        row = pins.get(operation_id)
        if revision_id and not (row and row.revision_id == revision_id):
            row = row or Deployment(operation_id=operation_id, environment_id=environment.pk)
            row.revision_id = revision_id
            changed.append(row)
    sql.save(changed)
    if withdrawn := [pk for pk, revision_id in revisions.items() if revision_id is None]:
        environment.deployments.filter(operation__in=sql.each(withdrawn)).delete()


def undeploy(job_ids: Collection[int], now: datetime) -> None:
    if job_ids:
        retire(job_ids, now)
        Job.objects.filter(pk__in=sql.each(job_ids)).update(plan=None, problem="")
