"""What rests on an administrator's word: the built-in agent, and private addresses."""

import json
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from scheduling.engine.holdings import Holdings
from scheduling.models import Agent, AgentGroup, Deployment, Job, Project
from scheduling.specs.groups import BUILT_IN_GROUP
from scheduling.specs.inputs import Inputs, Source
from scheduling.specs.steering import addressing
from scheduling.specs.steps import HttpStep, Step


def using_built_in_agent(projects: QuerySet[Project]) -> QuerySet[Project]:
    """Those that are granted it, and whose jobs or runs by hand go there, or will once saved."""
    group = AgentGroup.objects.filter(name=BUILT_IN_GROUP)
    agents = Agent.objects.filter(group__name=BUILT_IN_GROUP).values_list("name", flat=True)
    sent_there = Q(environment__agent_group__name=BUILT_IN_GROUP)
    for key, name in (("agent_group", BUILT_IN_GROUP), *(("agent", each) for each in agents)):
        wish = f'"{key}":{json.dumps(name, ensure_ascii=False)}'
        sent_there |= Q(revision__placement__contains=wish)
    own = {"operation__project": OuterRef("pk"), "operation__deleted_at": None}
    return projects.filter(
        Exists(group.filter(Q(all_projects=True) | Q(projects=OuterRef("pk")))),
        Exists(group.filter(environments__deploys_on_save=True, environments__deleted_at=None))
        | Exists(Deployment.objects.filter(sent_there, **own))
        | Exists(Job.objects.filter(plan__agent_group__name=BUILT_IN_GROUP, **own)),
    )


def hosts_are_vouched_for(steps: Iterable[Step], inputs: Inputs, held: Holdings) -> bool:
    """Of a revision by an administrator: whether nobody else can have had a say in a host."""
    names = {name for step in steps if isinstance(step, HttpStep) for name in addressing(step)}
    for name in names:
        if (value := inputs.values.get(name)) is None:  # a step hands it on
            return False
        if value.source in (Source.PROJECT, Source.ENVIRONMENT):
            # A restart keeps the value that the variable had then.
            if held.vouched.get(name) != value.text:
                return False
        elif value.source not in (Source.DEFAULT, Source.PROFILE):
            return False
        if value.secret and not held.secrets.rows[value.text].by_administrator:
            return False
    return True
