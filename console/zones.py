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

    def __init__(self, place: Place | None = None) -> None:
        """For jobs that run in `place`, or else in the default environment."""
        self._override = Organisation.get().timezone
        self._places = Places()
        environments = Environment.objects.select_related("agent_group")
        self._group_zone = (
            self._places.zone(place)
            if place
            else environments.get(name=DEFAULT_ENVIRONMENT).agent_group.timezone
        )

    def of(self, terms: Terms) -> ZoneInForce:
        return ZoneInForce(*choose_zone(self._override, terms.timezone, self._group_zone))

    def timing(self, terms: Terms, job: Job | None = None) -> Timing:
        """A deployed `job` goes by its own place."""
        group_zone = self._group_zone
        if job and job.plan:
            group_zone = self._places.zone(Place.of(job.plan))
        return terms.timing(self._override, group_zone)[0]
