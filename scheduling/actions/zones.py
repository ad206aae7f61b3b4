import json

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.engine.replan import refresh
from scheduling.models import AgentGroup, Job, Organisation
from scheduling.models.groups import BUILT_IN_GROUP
from scheduling.specs.zones import ZonesSpec


def current_zones() -> ZonesSpec:
    group = AgentGroup.objects.get(name=BUILT_IN_GROUP)
    override = Organisation.get().timezone or None
    return ZonesSpec.model_construct(override=override, built_in_group=group.timezone)


def save_zones(spec: ZonesSpec, *, by: Actor) -> int:
    """Returns how many jobs were replanned."""
    with changing(by) as change:
        group = AgentGroup.objects.get(name=BUILT_IN_GROUP)
        _put_zone(change, group, spec.built_in_group)
        _put_zone(change, Organisation.get(), spec.override or "")
        return len(refresh(Job.objects.all(), change.now)) if change.touched.zones else 0


def _put_zone(change: Change, owner: Organisation | AgentGroup, zone: str) -> None:
    if owner.timezone != zone:
        before, after = (json.dumps({"timezone": each}) for each in (owner.timezone, zone))
        change.audit("changed", owner, before, after)
        owner.timezone = zone
        owner.save(update_fields=["timezone"])
        change.touched.zones = True
