from datetime import datetime

from django.db.models import Count, Min, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from console.lists import Cell, Table
from scheduling.engine.missed import NO_AGENT
from scheduling.models import Agent, AgentGroup, Origin, Run, RunState

# Not those that a pause, a queue or another run holds: more agents would not help them.
NEEDS_AN_AGENT = Q(state=RunState.WAITING) & (Q(ready_at__isnull=False) | Q(reason_code=NO_AGENT))


def rows(now: datetime) -> QuerySet[AgentGroup]:
    agents = Agent.objects.working(now).filter(group=OuterRef("pk")).values("group")
    runs = Run.objects.filter(agent_group=OuterRef("pk")).values("agent_group")
    backlog, running = runs.filter(NEEDS_AN_AGENT), runs.filter(state=RunState.RUNNING)
    figures = {
        "agent_count": agents.annotate(n=Count("pk")),
        "capacity": agents.annotate(n=Sum("capacity")),
        "running": running.annotate(n=Count("pk")),
        "backlog": backlog.annotate(n=Count("pk")),
    }
    # Restarts and backfills carry a due time from the past, which is no measure of a wait.
    waits = backlog.exclude(origin__in=(Origin.RESTART, Origin.BACKFILL, Origin.CHILD))
    waits = waits.filter(started_at=None).annotate(since=Min("due_at"))
    return AgentGroup.objects.annotate(
        **{name: Coalesce(Subquery(query.values("n")), 0) for name, query in figures.items()},
        waiting_since=Subquery(waits.values("since")),
    )


class GroupTable(Table):
    name = Cell(
        "Name",
        "<a href=\"{{ 'agent-group'|path_to:record.pk }}\">{{ record.name }}</a>",
        sort="name",
        css="name",
    )
    zone = Cell.text("Time zone", "record.timezone", css="wide")
    agents = Cell("Agents at work", "{{ record.agent_count }}", sort="agent_count", css="number")
    capacity = Cell("Capacity", "{{ record.capacity }}", sort="capacity", css="number")
    running = Cell("Running", "{{ record.running }}", sort="running", css="number")
    backlog = Cell("Backlog", "{{ record.backlog }}", sort="backlog", css="number")
    wait = Cell(
        "Longest wait",
        "{% if record.waiting_since %}{{ record.waiting_since|elapsed }}{% else %}—{% endif %}",
        css="wide",
    )
