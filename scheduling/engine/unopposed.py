"""Admission of new runs that nothing stands in the way of, before they are stored.

It is what the admit pass would decide a moment later, without reading and writing each again.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from scheduling.engine.compiled import Compiled, given_ids
from scheduling.engine.due import Settlement
from scheduling.engine.lanes import admission
from scheduling.engine.live_runs import turn_for_a_slot
from scheduling.engine.pauses import Pauses
from scheduling.models import Agent, Run, RunState

_LANE = ("operation", "environment")


@Compiled
def _occupied(_: datetime) -> QuerySet[Run, Any]:
    admitted = Run.objects.filter(admitted=True, operation__in=given_ids())
    return admitted.values_list(*_LANE).union(Run.objects.unadmitted().values_list(*_LANE))


@Compiled
def _working(now: datetime) -> QuerySet[Agent, Any]:
    return Agent.objects.working(now).values_list("pk", "group")


def admit_unopposed(settlements: Sequence[Settlement], pauses: Pauses, now: datetime) -> bool:
    """Call it under the lock, with the pauses read there. Returns whether it admitted any."""
    # An urgent run must find its way to a slot before agents see the others.
    if any(each.job.priority > 0 for each in settlements):
        return False
    owed = [(each.job, run) for each in settlements for run in each.runs]
    owed = [(job, run) for job, run in owed if run["state"] == RunState.WAITING]
    if not owed:
        return False
    lanes = Counter((job.operation_id, job.environment_id) for job, _ in owed)
    lanes.update(_occupied(ids={operation for operation, _ in lanes}))
    agents = dict(_working(now))
    groups, admitted = set(agents.values()), False
    for job, run in owed:
        pinned = run["pinned_agent_id"]
        is_attended = pinned in agents if pinned else job.agent_group_id in groups
        is_alone = lanes[job.operation_id, job.environment_id] == 1
        if is_attended and is_alone and not (job.queue or job.priority or pauses.of(job)):
            run |= admission(turn_for_a_slot(run["due_at"], 0, now))
            admitted = True
    return admitted
