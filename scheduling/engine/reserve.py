"""The slots that an agent group keeps back for high priority."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, Sum

from scheduling.models import Agent, AgentGroup, Attempt, Process, Run


def claimable(agent_id: int, room: int, now: datetime) -> list[int]:
    """The ready runs that leave the reserve alone. Call it in the transaction that claims them."""
    # Two agents must not both take the last slot for routine work.
    locked = AgentGroup.objects.select_for_update(of=("self",), no_key=True)
    group = locked.get(agents=agent_id)
    alive = Agent.objects.filter(group=group, process__in=Process.objects.alive(now))
    capacity = alive.aggregate(slots=Sum("capacity", default=0))["slots"]
    # A run that waits for its child has given up its slot.
    has_child = Exists(Run.objects.filter(parent=OuterRef("run"), finished_at=None))
    routine = Attempt.objects.filter(~has_child, finished_at=None, run__priority__lte=0)
    # One slot always stays open to routine work, or it would starve.
    free = max(1, capacity - group.reserved_slots) - routine.filter(agent__in=alive).count()
    ready = Run.objects.filter(agent_group=group, ready_at__isnull=False)
    ready = ready.filter(Q(pinned_agent=None) | Q(pinned_agent=agent_id))
    if group.acting_primary_id != agent_id:
        ready = ready.filter(on_primary=False)
    ids = ready.order_by("ready_at", "pk").values_list("pk", flat=True)
    urgent = ids.filter(priority__gt=0)[:room]
    return [*urgent, *ids.filter(priority__lte=0)[: max(0, min(room, free))]]
