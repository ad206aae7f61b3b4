"""Which queue a run joins. Naming a queue creates it."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Func, QuerySet, TextField
from django.db.models.functions import Coalesce

from scheduling.engine import sql
from scheduling.models import Deployment, Job, Operation, Queue
from scheduling.shapes import stored
from scheduling.specs import RunRequest
from scheduling.specs.queues import PRIORITIES, SHARED


class QueueKey(NamedTuple):
    name: str
    project_id: int | None
    environment_id: int | None

    @classmethod
    def of(cls, name: str, project_id: int, environment_id: int) -> "QueueKey":
        shared = name.startswith(SHARED)
        return cls(name, None, None) if shared else cls(name, project_id, environment_id)


def queue_name(revision: str = "revision") -> Func:
    """Of a run: its job's, else its operation's, else its project's, else NULL."""
    return Coalesce("plan__queue", f"{revision}__queue", "project__queue", output_field=TextField())


def plan_columns(request: str) -> dict[str, Any]:
    """What admission needs of a job's request, so that it need not parse it."""
    try:
        asked = stored(RunRequest, request)
    except ValueError:  # the plan pass sets such a job aside
        return {}
    return {"queue": asked.queue, "priority": PRIORITIES.get(asked.priority)}


def queues_for(keys: Collection[QueueKey]) -> dict[QueueKey, Queue]:
    """Creates those that do not exist. Call it under the engine's lock."""
    if not keys:
        return {}
    found = queues_named({key.name for key in keys})
    new = {key: Queue(**key._asdict()) for key in keys if key not in found}
    sql.save(list(new.values()))
    return found | new


def queues_named(names: Collection[str]) -> dict[QueueKey, Queue]:
    named = Queue.objects.filter(name__in=sql.each(names))
    return {QueueKey(each.name, each.project_id, each.environment_id): each for each in named}


def named_by(jobs: QuerySet[Job], operations: QuerySet[Operation]) -> set[QueueKey]:
    """The queues that what these have in force may join."""
    by_jobs = jobs.filter(plan__queue__isnull=False)
    pins = Deployment.objects.filter(operation__in=operations)
    named = pins.annotate(name=Coalesce("revision__queue", "operation__project__queue"))
    rows = by_jobs.values_list("plan__queue", "project", "environment").union(
        named.filter(name__isnull=False).values_list("name", "operation__project", "environment")
    )
    return {QueueKey.of(name, *place) for name, *place in rows if name}
