"""The things that can be paused: finding them by scope and id, and naming them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Model, Q, QuerySet
from django.http import Http404

from scheduling.actions import Actor
from scheduling.engine import sql
from scheduling.engine.pauses import EVERYTHING, target_of
from scheduling.engine.reach import Target, by_scope
from scheduling.models import (
    AgentGroup,
    Environment,
    Job,
    Operation,
    Organisation,
    Project,
    Queue,
    Schedule,
    Scope,
)

ROWS: dict[str, QuerySet[Any]] = {
    Scope.ENVIRONMENT: Environment.objects.all(),
    Scope.AGENT_GROUP: AgentGroup.objects.all(),
    Scope.QUEUE: Queue.objects.standing().select_related("project", "environment"),
    Scope.PROJECT: Project.objects.all(),
    Scope.OPERATION: Operation.objects.all(),
    Scope.SCHEDULE: Schedule.objects.all(),
    Scope.JOB: Job.objects.all(),
}


def things_at(targets: Iterable[Target]) -> dict[Target, Model]:
    """One query for each scope. Whatever has been deleted is left out."""
    things: list[Model] = []
    for scope, ids in by_scope(targets).items():
        if scope == EVERYTHING[0]:
            things.append(Organisation.get())
        elif scope in ROWS:
            things += ROWS[scope].filter(pk__in=sql.each(ids))
    return {target_of(thing): thing for thing in things}


def thing_or_404(scope: str, pk: int) -> Model:
    if thing := things_at([(scope, pk)]).get((scope, pk)):
        return thing
    raise Http404


def seen_by(by: Actor) -> Q:
    """Matches the pauses of what they may see, and those that are wider than a project."""
    if by.project_ids is None:
        return Q()
    kinds = (Project, Operation, Schedule, Job)
    rows: dict[str, QuerySet[Any]] = {k.scope: by.visible(k.with_deleted.all()) for k in kinds}
    rows[Scope.QUEUE] = by.visible(Queue.objects.all(), shared=True)
    own = [Q(scope=scope, target_id__in=each.values("pk")) for scope, each in rows.items()]
    return Q(*own, ~Q(scope__in=rows), _connector=Q.OR)


def title_of(thing: Model) -> str:
    if isinstance(thing, Organisation):
        return "everything"
    place = ""
    if isinstance(thing, Queue) and thing.project_id:
        place = f" of {thing.project} in {thing.environment}"
    return f"the {Scope(target_of(thing)[0]).label.lower()} “{thing}”{place}"
