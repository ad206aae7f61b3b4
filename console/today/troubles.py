"""The alerts' troubles, each with the reason of its latest run."""

from django.db.models import OuterRef, QuerySet, Subquery

from scheduling.actions import Actor
from scheduling.models import Run, Trouble


def current(by: Actor) -> QuerySet[Trouble]:
    """Latest first. Nothing can mend a trouble of what has been deleted, so that is left out."""
    troubles = by.visible(Trouble.objects.filter(job__deleted_at=None, operation__deleted_at=None))
    return troubles.order_by("-last_at", "-pk")


def failing(by: Actor) -> QuerySet[Trouble]:
    return described(current(by).filter(acknowledged_by="", kind=Trouble.Kind.FAILING))


def otherwise_troubled(by: Actor) -> QuerySet[Trouble]:
    return described(current(by).filter(acknowledged_by="").exclude(kind=Trouble.Kind.FAILING))


def acknowledged(by: Actor) -> QuerySet[Trouble]:
    return described(current(by).exclude(acknowledged_by=""))


def described(troubles: QuerySet[Trouble]) -> QuerySet[Trouble]:
    """`reason` is None if there is no run, or it has been pruned."""
    run = Run.objects.filter(pk=OuterRef("run_id"))
    described: QuerySet[Trouble] = troubles.annotate(reason=Subquery(run.values("reason")))
    return described.select_related("project", "operation", "job")
