"""The widths of queues, and the slots that agent groups keep back."""

from collections.abc import Iterable

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.models import AgentGroup, Environment, Queue, Role
from scheduling.specs.queues import Reserve, Width


def set_width(queue: Queue, wish: Width, *, by: Actor) -> None:
    """Narrowing stops nothing: runs that hold a place keep it."""
    with changing(by, role=Role.EDITOR, within=queue) as change:
        put_widths(change, [(Queue.objects.get(pk=queue.pk), wish.width)])


def put_widths(change: Change, wishes: Iterable[tuple[Queue, int]]) -> None:
    changed, places = [], dict(Environment.with_deleted.values_list("pk", "name"))
    for queue, width in wishes:
        if queue.width != width:
            before, after = (Width(width=each).model_dump_json() for each in (queue.width, width))
            place = f" in {places[queue.environment_id]}" if queue.environment_id else ""
            change.audit("changed", queue, before, after, name=queue.name + place)
            changed.append({"id": queue.pk, "width": width})
    sql.update(Queue, changed)


def set_reserve(group: AgentGroup, wish: Reserve, *, by: Actor) -> None:
    with changing(by) as change:
        put_reserve(change, AgentGroup.objects.get(pk=group.pk), wish)


def put_reserve(change: Change, group: AgentGroup, wish: Reserve) -> None:
    if group.reserved_slots != wish.reserved_slots:
        before = Reserve(reserved_slots=group.reserved_slots).model_dump_json()
        change.audit("changed", group, before, wish.model_dump_json(), kind="agent group")
        AgentGroup.objects.filter(pk=group.pk).update(reserved_slots=wish.reserved_slots)
        announce(Topic.WORK)
