from django.db.models import Case, Count, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from console.lists import Cell, Filters, Table
from scheduling import clock
from scheduling.models import Agent, Attempt, Process


def rows() -> QuerySet[Agent]:
    live = Attempt.objects.filter(agent=OuterRef("pk"), finished_at=None)
    return Agent.objects.select_related("group", "process").annotate(
        load=Coalesce(Subquery(live.values("agent").annotate(n=Count("pk")).values("n")), 0),
        state=Case(
            When(revoked_at__isnull=False, then=Value("revoked")),
            When(problem__gt="", then=Value("unreachable")),
            When(process__in=Process.objects.alive(clock.now()), then=Value("online")),
            When(process__stopped=False, then=Value("silent")),
            When(boot_id="", then=Value("not started")),
            default=Value("stopped"),
        ),
    )


class AgentTable(Table):
    can_run_jobs = Cell("Can run jobs", '{% include "agents/toggle.html" %}', css="narrow")
    name = Cell.text("Agent", "record.name", sort="name", css="name")
    state = Cell("State", '{% include "agents/state.html" %}', sort="state")
    group = Cell(
        "Group",
        "<a href=\"{{ 'agent-group'|path_to:record.group_id }}\">{{ record.group }}</a>",
        sort="group__name",
        css="short wide",
    )
    host = Cell("Host", '{% include "agents/host.html" %}', sort="host", css="short wide")
    version = Cell.text("Version", "record.version", css="short wide")
    timezone = Cell.text("Time zone", "record.timezone", css="short wide")
    load = Cell("Load", "{{ record.load }} of {{ record.capacity }}", sort="load", css="number")
    seen = Cell(
        "Last seen",
        "{% if record.process %}{{ record.process.seen_at|elapsed }} ago{% endif %}",
        css="wide",
    )
    actions = Cell.actions("agents/row_actions.html")


class AgentFilters(Filters):
    searched = ("name", "host", "group__name")
