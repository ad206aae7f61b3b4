"""Jobs that fall on one instant, where their operation lets only one run."""

from collections.abc import Iterable

from scheduling import clock
from scheduling.actions.spacing import coincidences
from scheduling.models import Job, Operation


def about(jobs: Iterable[Job]) -> dict[str, list[str]]:
    """What `jobs/warnings.html` needs."""
    operations = Operation.objects.filter(pk__in={job.operation_id for job in jobs})
    return {"warnings": coincidences(operations, clock.now())}
