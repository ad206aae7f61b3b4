"""A job's runs by time, through the partial indexes that hold them."""

from collections.abc import Iterable

from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from scheduling.models import Run
from scheduling.models.runs import FROM_SCHEDULE, UNSCHEDULED


def scheduled_runs() -> QuerySet[Run]:
    """Quick by job and due time."""
    return _from(FROM_SCHEDULE)


def unscheduled_runs() -> QuerySet[Run]:
    """Quick by job and end."""
    return _from(UNSCHEDULED)


def _from(origins: Iterable[str]) -> QuerySet[Run]:
    # SQLite uses a partial index only if the list is written out, as it is in the index.
    listed = ", ".join(f"'{origin}'" for origin in origins)
    return Run.objects.filter(RawSQL(f"origin IN ({listed})", [], BooleanField()))
