from datetime import datetime, timedelta
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from console.api.gate import Noun
from console.api.paging import Page, Place, as_page, filtered, filtering
from console.api.shapes import Shape, rows_after
from console.pages.requests import actor
from console.tables.jobs import JobFilters
from scheduling import clock
from scheduling.models import Job
from scheduling.recurrence.fields import Instant
from scheduling.recurrence.units import moment_of
from scheduling.shapes import Invalid
from scheduling.timeline.bars import Axis
from scheduling.timeline.rows import Row, rows_of

endpoint = Noun("Timeline")

_HALF_A_DAY, _SHORTEST, _LONGEST = timedelta(hours=12), timedelta(hours=1), timedelta(days=31)


class Stretch(Place):
    start: Instant | None = Field(None, description="Default: 12 hours ago.")
    end: Instant | None = Field(None, description="Default: a day after `start`.")
    limit: int = Field(50, ge=1, le=200)


class Bar(Schema):
    kind: str = Field(description="A run's state, `planned`, or `paused`.")
    start: datetime
    end: datetime
    count: int = Field(description="Runs within a 360th of the stretch of each other are one bar.")
    run_id: int | None = Field(description="The latest of them.")


class PausedSpan(Schema):
    id: int
    starts_at: datetime
    ends_at: datetime | None


class Track(Shape):
    name: str
    project: str
    usual_seconds: float | None
    bars: list[Bar]
    pauses: list[PausedSpan]


@endpoint("GET /timeline", "timeline", Page[Track], **filtering(JobFilters))
def get_timeline(request: HttpRequest, asked: Query[Stretch]) -> Any:
    """Each job's runs as they ran and as they are planned, over an hour to 31 days."""
    now = clock.now()
    start = asked.start or now - _HALF_A_DAY
    end = asked.end or start + 2 * _HALF_A_DAY
    if not _SHORTEST <= end - start <= _LONGEST:
        raise Invalid.at("end", message="It must be from an hour to 31 days after `start`.")
    jobs = filtered(request, actor(request).visible(Job.objects.all()), JobFilters, "start", "end")
    page = as_page(
        rows_after(jobs.select_related("plan", "project"), asked.cursor, asked.limit + 1), asked
    )
    rows = rows_of(page["items"], Axis(start.timestamp(), end.timestamp()), now)
    return page | {"items": list(map(_track, rows))}


def _track(row: Row) -> dict[str, Any]:
    return {
        "id": row.job.pk,
        "name": row.job.name,
        "project": row.job.project.name,
        "usual_seconds": None if row.usual is None else row.usual.total_seconds(),
        "bars": [
            Bar(
                kind=bar.kind,
                start=moment_of(int(bar.start)),
                end=moment_of(int(bar.end)),
                count=bar.count,
                run_id=bar.run_id,
            )
            for bar in sorted(row.bars, key=lambda bar: bar.start)
        ],
        "pauses": row.pauses,
    }
