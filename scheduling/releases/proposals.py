"""What deploying, promoting or rolling back would change."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from scheduling.engine import sql
from scheduling.models import (
    Deployment,
    Environment,
    Job,
    Operation,
    Plan,
    Project,
    Release,
    Revision,
)
from scheduling.releases.contents import Contents
from scheduling.releases.setups import Setup
from scheduling.shapes import Invalid


class JobChange(NamedTuple):
    """None is not deployed."""

    job: Job
    before: Setup | None
    after: Setup | None


class OperationChange(NamedTuple):
    """Revisions by id: the same one if only its jobs change."""

    operation: Operation
    before: int | None
    after: int | None
    jobs: list[JobChange]

    @property
    def is_revised(self) -> bool:
        return self.before != self.after


@dataclass(frozen=True)
class Proposal:
    project: Project
    environment: Environment
    changes: list[OperationChange]

    @property
    def revised(self) -> list[OperationChange]:
        return [change for change in self.changes if change.is_revised]

    @property
    def jobs(self) -> list[JobChange]:
        return [job for change in self.changes for job in change.jobs]

    @property
    def fingerprint(self) -> str:
        """Differs whenever either side of any change does."""
        facts = [
            (each.operation.pk, each.before, each.after, [(j.pk, *s) for j, *s in each.jobs])
            for each in self.changes
        ]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    def only(self, operation_ids: Collection[int] | None) -> "Proposal":
        if operation_ids is None:
            return self
        chosen = set(operation_ids)
        return replace(self, changes=[each for each in self.changes if each.operation.pk in chosen])

    def describe(self) -> str:
        counts = {"operation": len(self.revised), "job": len(self.jobs)}
        parts = [f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items() if n]
        return " and ".join(parts) or "nothing"


def undeployed(
    project: Project, environment: Environment, source: Environment | None = None
) -> Proposal:
    """The jobs as they are saved, with the latest revisions or with those that `source` runs."""
    if source == environment:
        raise Invalid.at(message="Choose another environment to promote from.")
    if source:
        revisions = _pins(project, source)
    else:
        latest = Revision.objects.filter(
            operation__project=project, number=F("operation__revision_number")
        )
        revisions = dict(latest.values_list("operation", "pk"))
    schedules = project.schedules.in_bulk()
    proposal = _compare(
        project,
        environment,
        revisions,
        lambda job: Setup.saved(job, schedules.get(job.schedule_id)),
    )
    return proposal.only(revisions)


def return_to(release: Release) -> Proposal:
    """Whatever the release lacks stops running. What has been deleted since stays deleted."""
    contents = Contents.from_json(release.contents)
    plans = Plan.objects.filter(pk__in=sql.each(contents.plans.values()))
    setups = {plan.pk: Setup.of_plan(plan) for plan in plans}

    def setup_of(job: Job) -> Setup | None:
        plan_id = contents.plans.get((job.operation_id, job.pk))
        return setups[plan_id] if plan_id else None

    return _compare(release.project, release.environment, contents.revisions, setup_of)


def releases_of(project: Project, environment: Environment) -> QuerySet[Release]:
    """Newest first."""
    return project.releases.filter(environment=environment).order_by("-number")


def earlier_release(project: Project, environment: Environment, number: int | None) -> Release:
    """With no number, the one before the release in force."""
    releases = releases_of(project, environment)
    if number is None:
        number = releases.values_list("previous_number", flat=True).first()
    if number is not None and (release := releases.filter(number=number).first()):
        return release
    which = "earlier release" if number is None else f"release {number}"
    raise Invalid.at(message=f"“{project}” has no {which} in {environment}.")


def environments_used_by(project: Project) -> QuerySet[Environment]:
    """Those where it has a job or has made a release."""
    with_jobs = Q(pk__in=project.jobs.values("environment"))
    with_releases = Q(pk__in=project.releases.values("environment"))
    return Environment.objects.filter(with_jobs | with_releases).order_by("pk")


def _pins(project: Project, environment: Environment) -> dict[int, int]:
    pins = Deployment.objects.filter(operation__project=project, environment=environment)
    return dict(pins.values_list("operation", "revision"))


def _compare(
    project: Project,
    environment: Environment,
    revisions: dict[int, int],
    setup_of: Callable[[Job], Setup | None],
) -> Proposal:
    jobs: dict[int, list[JobChange]] = defaultdict(list)
    here = project.jobs.filter(environment=environment).select_related("plan")
    for job in here.order_by("name"):
        before, after = Setup.in_force(job), setup_of(job)
        # Deploying is what brings back a job that the scheduler has set aside.
        if before != after or (job.problem and after):
            jobs[job.operation_id].append(JobChange(job, before, after))
    pins = _pins(project, environment)
    changes = (
        OperationChange(each, pins.get(each.pk), revisions.get(each.pk), jobs[each.pk])
        for each in project.operations.defer("definition").order_by("name")
    )
    return Proposal(project, environment, [c for c in changes if c.is_revised or c.jobs])
