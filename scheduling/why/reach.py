"""The pauses that reach a job under one of its plans."""

from datetime import datetime

from scheduling.engine.pauses import Pauses, targets_of
from scheduling.engine.queues import QueueKey
from scheduling.models import Deployment, Job, Pause, Plan, Queue, Scope


def pauses_under(job: Job, plan: Plan | None, first: datetime, last: datetime) -> list[Pause]:
    """Its schedule, agent group and queue are the plan's, whatever the job has today."""
    targets = targets_of(job.in_force._replace(schedule_id=(plan or job).schedule_id))
    if plan:
        targets.append((Scope.AGENT_GROUP, plan.agent_group_id))
        targets += [(Scope.QUEUE, pk) for pk in _queues(job, plan)]
    return Pauses([], first, last, also=targets).on(targets)


def _queues(job: Job, plan: Plan) -> list[int]:
    deployed = Deployment.objects.filter(operation=job.operation_id, environment=job.environment_id)
    name = plan.queue or deployed.values_list("revision__queue", flat=True).first()
    if not (name := name or job.project.queue):
        return []
    key = QueueKey.of(name, job.project_id, job.environment_id)
    return list(Queue.objects.filter(**key._asdict()).values_list("pk", flat=True))
