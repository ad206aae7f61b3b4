"""The jobs and runs inside a pause's scope, as queries."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet, Subquery, TextField
from django.db.models.functions import Coalesce

from scheduling.engine import sql
from scheduling.models import (
    Deployment,
    Environment,
    Job,
    Operation,
    Project,
    Queue,
    Run,
    Schedule,
    Scope,
)

Target = tuple[str, int]

_PATHS: dict[str, str] = {
    Scope.PROJECT: "project",
    Scope.OPERATION: "operation",
    Scope.SCHEDULE: "plan__schedule",
    Scope.ENVIRONMENT: "environment",
}
_FROM_JOB = _PATHS | {Scope.JOB: "pk", Scope.AGENT_GROUP: "plan__agent_group"}
_FROM_RUN = _PATHS | {Scope.JOB: "job", Scope.AGENT_GROUP: "agent_group", Scope.QUEUE: "queue"}


def by_scope(targets: Iterable[Target]) -> dict[str, set[int]]:
    ids: dict[str, set[int]] = defaultdict(set)
    for scope, pk in targets:
        ids[scope].add(pk)
    return ids


def runs_in(targets: Iterable[Target]) -> QuerySet[Run]:
    ids = by_scope(targets)
    if Scope.EVERYTHING in ids:
        return Run.objects.all()
    matches = [Q(**{f"{_FROM_RUN[scope]}__in": sql.each(pks)}) for scope, pks in ids.items()]
    return Run.objects.filter(Q(pk__in=[]) | Q(*matches, _connector=Q.OR))


def jobs_in(scope: str, target_id: int) -> QuerySet[Job]:
    """Those that are deployed."""
    jobs = Job.objects.filter(plan__isnull=False)
    if scope == Scope.EVERYTHING:
        return jobs
    if scope != Scope.QUEUE:
        return jobs.filter(**{_FROM_JOB[scope]: target_id})
    queue = Queue.objects.filter(pk=target_id).first()
    if queue is None:
        return jobs.none()
    if queue.project_id:
        jobs = jobs.filter(project=queue.project_id, environment=queue.environment_id)
    names = "plan__queue", Subquery(Deployment.of_job().values("revision__queue")), "project__queue"
    return jobs.alias(line=Coalesce(*names, output_field=TextField())).filter(line=queue.name)


def outside(targets: Iterable[Target]) -> Q:
    """Matches the jobs that none of these reaches. Queues and a freeze are passed over."""
    ids = {_FROM_JOB[s]: pks for s, pks in by_scope(targets).items() if s in _FROM_JOB}
    return Q(*(~Q(**{f"{path}__in": sql.each(pks)}) for path, pks in ids.items()))


def on_deleted() -> Q:
    """Matches the pauses whose targets have been deleted."""
    matches = [
        Q(scope=kind.scope, target_id__in=kind.with_deleted.exclude(deleted_at=None).values("pk"))
        for kind in (Environment, Project, Operation, Schedule, Job)
    ]
    gone = Queue.objects.exclude(pk__in=Queue.objects.standing()).values("pk")
    return Q(*matches, Q(scope=Scope.QUEUE, target_id__in=gone), _connector=Q.OR)
