from typing import Any

from django.db.models import Count, Min, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from console.lists import Cell, Filters, Table
from console.tables import common
from scheduling.actions import Actor
from scheduling.models import Queue, Run, RunState


def rows(by: Actor) -> QuerySet[Queue]:
    queues = Queue.objects.standing()
    return queues.select_related("project", "environment").annotate(
        running=Coalesce(_over(by, RunState.RUNNING, Count("pk")), 0),
        waiting=Coalesce(_over(by, RunState.WAITING, Count("pk")), 0),
        since=_over(by, RunState.WAITING, Min("queued_at")),
    )


def _over(by: Actor, state: RunState, figure: Any) -> Subquery:
    runs = by.visible(Run.objects.filter(queue=OuterRef("pk"), finished_at=None, state=state))
    return Subquery(runs.values("queue").annotate(figure=figure).values("figure"))


class QueueTable(Table):
    includes_shared = True

    name = Cell(
        "Queue",
        "<a href=\"{{ 'queue'|path_to:record.pk }}\">{{ record }}</a>",
        sort="name",
        css="name",
    )
    project = common.project_cell()
    environment = Cell.linked("Environment", "record.environment", css="short")
    width = Cell("Width", "{{ record.width }}", sort="width", css="number wide")
    running = Cell("Running", "{{ record.running }}", sort="running", css="number")
    waiting = Cell("Waiting", "{{ record.waiting }}", sort="waiting", css="number")
    since = Cell(
        "Longest wait", "{% if record.since %}{{ record.since|elapsed }}{% endif %}", css="wide"
    )


class QueueFilters(Filters):
    searched = ("name",)
    project = common.project_filter()
