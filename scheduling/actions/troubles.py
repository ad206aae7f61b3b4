"""Acknowledging takes a trouble off Today, until another run has it."""

from django.db.models import QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.changes import Topic
from scheduling.engine import sql
from scheduling.models import Role, Trouble


def acknowledge(troubles: QuerySet[Trouble], *, by: Actor) -> int:
    return _sign(troubles.filter(acknowledged_by=""), by.name, "acknowledged", by)


def unacknowledge(troubles: QuerySet[Trouble], *, by: Actor) -> int:
    return _sign(troubles.exclude(acknowledged_by=""), "", "unacknowledged", by)


def _sign(troubles: QuerySet[Trouble], name: str, deed: str, by: Actor) -> int:
    troubles = by.visible(troubles)
    if (first := troubles.first()) is None:
        return 0
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=first) as change:
        found = list(troubles.select_related("job", "operation"))
        for each in found:
            about = f"{each.job or each.operation} {each.get_kind_display()}"
            change.audit(deed, each, name=about)
        signed = Trouble.objects.filter(pk__in=sql.each([each.pk for each in found]))
        return signed.update(acknowledged_by=name)
