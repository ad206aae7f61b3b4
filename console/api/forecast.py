from datetime import datetime
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from console.api.gate import Noun
from console.pages.requests import actor
from scheduling import clock
from scheduling.forecast.demand import demand
from scheduling.forecast.troubles import Wording
from scheduling.forecast.week import Week
from scheduling.forecast.work import Cause
from scheduling.recurrence.units import moment_of

endpoint = Noun("Forecast")


class Demand(Schema):
    agent_group: str
    slots: int
    peaks: list[int] = Field(description="Slots wanted, in equal parts from `since` to `until`.")
    means: list[float]


class ComingTrouble(Schema):
    job_id: int
    job: str
    project: str
    fate: str = Field(description="`late`, `skipped`, `replaced` or `no_agent`.")
    reason_code: Cause
    reason: str
    first_due_at: datetime
    count: int
    longest_wait_seconds: float


class Forecast(Schema):
    since: datetime
    until: datetime = Field(description="Less than a week ahead, if there are too many runs.")
    runs: int
    late: int
    dropped: int = Field(description="Skipped, replaced, or left without an agent.")
    demand: list[Demand]
    troubles: list[ComingTrouble] = Field(description="Soonest first, those of pauses last.")
    more_troubles: int = Field(description="How many were left out by `limit`.")


@endpoint("GET /forecast", "forecast", Forecast)
def get_forecast(request: HttpRequest, limit: Annotated[int, Query(ge=0, le=100_000)] = 100) -> Any:
    """The coming week, if each job takes as long as it usually does."""
    seen = actor(request).project_ids
    week = Week(clock.now(), seen)
    play, listed = week.play, week.troubles[:limit]
    wording = Wording(play, [each.first for each in listed], seen)
    return {
        "since": moment_of(int(play.start)),
        "until": week.until,
        "runs": week.runs,
        "late": week.late,
        "dropped": week.dropped,
        "demand": [
            {
                "agent_group": pool.capacity.group.name,
                "slots": pool.slots,
                "peaks": [column.peak for column in columns],
                "means": [round(column.mean, 3) for column in columns],
            }
            for pool in week.pools
            for columns in [demand(pool, play.start, play.horizon)]
        ],
        "troubles": [
            {
                "job_id": job.pk,
                "job": job.name,
                "project": job.project.name,
                "fate": each.fate.lower().replace(" ", "_"),
                "reason_code": each.first.cause or Cause.NO_SLOT,
                "reason": wording.cause(each.first),
                "first_due_at": moment_of(int(each.first.due)),
                "count": each.count,
                "longest_wait_seconds": round(each.longest_wait),
            }
            for each in listed
            for job in [wording.jobs[each.first.work.job_id]]
        ],
        "more_troubles": len(week.troubles) - len(listed),
    }
