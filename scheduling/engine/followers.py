"""Jobs that follow other operations."""

import logging
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet, Subquery

from scheduling.engine import sql
from scheduling.engine.due import JUST_DUE
from scheduling.engine.places import Place
from scheduling.models import Deployment, Gathering, Job, Operation, Origin
from scheduling.shapes import stored
from scheduling.specs import RunRequest
from scheduling.specs.chain import Chain

logger = logging.getLogger("rota.scheduler")


class Follower(NamedTuple):
    job: Job
    chain: Chain
    # The operations that it follows: their names by id.
    followed: dict[int, str]

    def run(self, inputs: str, timezone: str, now: datetime, **particulars: Any) -> dict[str, Any]:
        job = self.job
        assert job.plan is not None
        linked = ("project_id", "operation_id", "environment_id", "plan_id", "revision_id")
        return {
            **{column: getattr(job, column) for column in linked},
            "job_id": job.pk,
            **Place.of(job.plan)._asdict(),
            "origin": Origin.CHAINED,
            "request": job.plan.request,
            "inputs": inputs,
            "timezone": timezone,
            "due_at": now,
            "follows_id": None,
            "finished_at": None,
            **JUST_DUE,
            **particulars,
        }

    def missing(self, gathering: Gathering) -> list[str]:
        done = gathering.succeeded.split()
        return [name for pk, name in self.followed.items() if str(pk) not in done]


def read_followers(jobs: QuerySet[Job]) -> list[Follower]:
    chained = jobs.filter(chained=True, plan__isnull=False).select_related("plan", "environment")
    chains = {}
    for job in chained.annotate(
        revision_id=Subquery(Deployment.of_job().values("revision"))
    ).order_by("pk"):
        try:
            if job.plan and (chain := stored(RunRequest, job.plan.request).after):
                chains[job] = chain
        except ValueError:  # one bad row must not hold up the rest
            logger.exception("The chain of job %s cannot be read", job.pk)
    if not chains:
        return []
    named = Operation.objects.filter(
        project__in=sql.each({job.project_id for job in chains}),
        name__in=sql.each({name for chain in chains.values() for name in chain.operations}),
    )
    ids = {(project, name): pk for pk, project, name in named.values_list("pk", "project", "name")}
    return [
        Follower(
            job, chain, {ids.get((job.project_id, name), 0): name for name in chain.operations}
        )
        for job, chain in chains.items()
    ]


def describe_waits(job: Job) -> list[str]:
    """A sentence for each business date for which it still waits."""
    return [
        f"Waiting for {', '.join(follower.missing(each))} to succeed for {each.business_date}."
        for follower in read_followers(Job.objects.filter(pk=job.pk))
        for each in job.gatherings.filter(is_open=True).order_by("business_date")[:10]
    ]
