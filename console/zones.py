"""Which time zone applies to a schedule or a job, and why."""

from typing import NamedTuple

from scheduling.engine.places import Place, Places
from scheduling.engine.replan import Terms, choose_zone
from scheduling.models import Environment, Job, Organisation, ZoneSource
from scheduling.recurrence import Timing
from scheduling.specs.job import DEFAULT_ENVIRONMENT


class ZoneInForce(NamedTuple):
    name: str
    source: ZoneSource

    @classmethod
    def of_job(cls, job: Job) -> "ZoneInForce | None":
        """None for a job that is not deployed, or whose plan cannot be read."""
        if job.plan is None:
            return None
        try:
            return cls(job.timing.timezone, ZoneSource(job.plan.zone_source))
        except ValueError:
            return None

    @property
    def owner(self) -> str:
        """The reason in a word or two, for a table."""
        return self.source.value.replace("_", " ")


class Zones:
    """Two queries, for any number of schedules."""

    def __init__(self) -> None:
        self._override = Organisation.get().timezone
        self._places = Places()
        environments = Environment.objects.select_related("agent_group")
        self._default = environments.get(name=DEFAULT_ENVIRONMENT)

    def of(self, terms: Terms) -> ZoneInForce:
        group_zone = self._default.agent_group.timezone
        return ZoneInForce(*choose_zone(self._override, terms.timezone, group_zone))

    def timing(self, terms: Terms, job: Job | None = None) -> Timing:
        """As a deployed job would follow it, or else one in the default environment."""
        group_zone = self._default.agent_group.timezone
        if job and job.plan:
            group_zone = self._places.zone(Place.of(job.plan))
        return terms.timing(self._override, group_zone)[0]
