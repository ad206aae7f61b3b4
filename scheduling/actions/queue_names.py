"""Naming a queue creates it, so that its width can be set before its first run."""

from django.db.models import Q

from scheduling.actions.deployment import Touched
from scheduling.engine import sql
from scheduling.engine.queues import named_by, queues_for
from scheduling.models import Job, Operation, Project


def create_named_queues(touched: Touched) -> None:
    if touched.projects or touched.operations or touched.jobs:
        operations = Operation.objects.filter(pk__in=sql.each(touched.operations))
        jobs = Job.objects.filter(pk__in=sql.each(touched.jobs))
        projects = Project.objects.filter(
            Q(pk__in=sql.each(touched.projects))
            | Q(pk__in=operations.values("project"))
            | Q(pk__in=jobs.values("project"))
        )
        queues_for(named_by(projects))
