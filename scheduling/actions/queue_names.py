"""Naming a queue creates it, so that its width can be set before its first run."""

from django.db.models import Q

from scheduling.actions.deployment import Touched
from scheduling.engine import sql
from scheduling.engine.queues import QueueKey, named_by
from scheduling.models import Job, Operation


def named_queues(touched: Touched) -> set[QueueKey]:
    if not (touched.projects or touched.operations or touched.jobs):
        return set()
    whole = Q(project__in=sql.each(touched.projects))
    jobs = Job.objects.filter(whole | Q(pk__in=sql.each(touched.jobs)))
    operations = Operation.objects.filter(whole | Q(pk__in=sql.each(touched.operations)))
    return named_by(jobs, operations)
