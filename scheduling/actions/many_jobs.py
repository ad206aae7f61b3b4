"""Switching and starting any number of jobs, in a fixed number of statements."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db.models import QuerySet, Subquery

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.starting import require_thaw
from scheduling.actions.toggles import pause, resume
from scheduling.changes import Topic
from scheduling.engine import sql
from scheduling.engine.due import JUST_DUE
from scheduling.engine.pauses import own_pauses, target_of
from scheduling.engine.places import Place
from scheduling.models import Deployment, Job, Origin, Role, Run
from scheduling.shapes import Invalid


def switch_jobs_off(job_ids: Collection[int], *, by: Actor) -> int:
    """One that is off already keeps its pause, with its reason and its end."""
    with _operating(job_ids, by, Topic.DEFINITIONS) as (change, jobs):
        off = own_pauses(jobs, change.now)
        pause(change, on := [job for job in jobs if target_of(job) not in off])
        return len(on)


def switch_jobs_on(job_ids: Collection[int], *, by: Actor) -> int:
    with _operating(job_ids, by, Topic.DEFINITIONS) as (change, jobs):
        count = len(own_pauses(jobs, change.now))
        resume(change, list(jobs))
        return count


def run_jobs(job_ids: Collection[int], *, by: Actor) -> int:
    """Each as its schedule would. One that is not deployed, or is set aside, is left out."""
    with _operating(job_ids, by, Topic.RUNS) as (change, jobs):
        require_thaw(change)
        deployed = runnable(jobs).annotate(
            revision_id=Subquery(Deployment.of_job().values("revision"))
        )
        rows = [_run_of(job, change) for job in deployed.select_related("plan").order_by("pk")]
        for pk, row in zip(sql.insert(Run, rows), rows, strict=True):
            change.audit("started", Run(pk=pk, **row), after=f'{{"request":{row["request"]}}}')
        return len(rows)


def runnable(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(plan__isnull=False, problem="")


@contextmanager
def _operating(
    job_ids: Collection[int], by: Actor, topic: Topic
) -> Iterator[tuple[Change, QuerySet[Job]]]:
    jobs = by.visible(Job.objects.filter(pk__in=sql.each(job_ids)))
    if (first := jobs.first()) is None:
        raise Invalid.at(message="None of these jobs exists any more.")
    with changing(by, topic, role=Role.OPERATOR, within=first) as change:
        yield change, jobs


def _run_of(job: Job, change: Change) -> sql.Row:
    assert job.plan
    return {
        "project_id": job.project_id,
        "operation_id": job.operation_id,
        "environment_id": job.environment_id,
        "revision_id": vars(job)["revision_id"],
        "job_id": job.pk,
        "plan_id": job.plan_id,
        "request": job.plan.request,
        "timezone": job.timing.timezone,
        "origin": Origin.MANUAL,
        "requested_by": change.by,
        "due_at": change.now,
        **Place.of(job.plan)._asdict(),
        **JUST_DUE,
    }
