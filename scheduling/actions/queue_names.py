"""Naming a queue creates it, so that its width can be set before its first run."""

from django.db.models import Q

from scheduling.actions.deployment import Touched
from scheduling.engine import sql
from scheduling.engine.queues import named_by, queues_for
from scheduling.models import Job, Operation


def create_named_queues(touched: Touched) -> None:
    if touched.projects or touched.operations or touched.jobs:
        whole = Q(project__in=sql.each(touched.projects))
        jobs = Job.objects.filter(whole | Q(pk__in=sql.each(touched.jobs)))
        operations = Operation.objects.filter(whole | Q(pk__in=sql.each(touched.operations)))
        queues_for(named_by(jobs, operations))
