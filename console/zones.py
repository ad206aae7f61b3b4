"""Which time zone applies to a schedule or a job, and why."""

from typing import NamedTuple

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
        environments = Environment.objects.select_related("agent_group")
        self._default = environments.get(name=DEFAULT_ENVIRONMENT)

    def of(self, terms: Terms) -> ZoneInForce:
        group_zone = self._default.agent_group.timezone
        return ZoneInForce(*choose_zone(self._override, terms.timezone, group_zone))

    def timing(self, terms: Terms, environment: Environment | None = None) -> Timing:
        return terms.timing(self._override, (environment or self._default).agent_group.timezone)[0]
