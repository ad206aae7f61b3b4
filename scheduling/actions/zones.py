import json

from scheduling.actions.actor import Actor
from scheduling.actions.change import changing
from scheduling.engine.replan import refresh
from scheduling.models import Job, Organisation
from scheduling.specs.zones import ZonesSpec


def current_zones() -> ZonesSpec:
    return ZonesSpec.model_construct(override=Organisation.get().timezone or None)


def save_zones(spec: ZonesSpec, *, by: Actor) -> int:
    """Returns how many jobs were replanned."""
    with changing(by) as change:
        organisation, zone = Organisation.get(), spec.override or ""
        if organisation.timezone == zone:
            return 0
        before, after = (json.dumps({"timezone": each}) for each in (organisation.timezone, zone))
        change.audit("changed", organisation, before, after)
        organisation.timezone = zone
        organisation.save(update_fields=["timezone"])
        change.touched.zones = True
        return refresh(Job.objects.all(), change.now)
