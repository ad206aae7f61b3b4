from typing import Any

from django.http import HttpRequest
from ninja import Schema

from console.api.gate import Noun
from console.api.jobs import job_at
from scheduling import clock, why

endpoint = Noun("Why")


class Explanation(Schema):
    timezone: str
    findings: list[why.Finding]


@endpoint("GET /jobs/{pk}/why", "job-why", Explanation)
def explain_job(request: HttpRequest, pk: int, at: str | None = None) -> Any:
    """What stands in its way now or, with `at`, what became of that day or time.

    `at` is read in the job's zone unless it has an offset.
    """
    job, now = job_at(pk), clock.now()
    zone = why.zone_of(job)
    if at is None:
        return {"timezone": zone, "findings": why.checklist(job, now)}
    return {"timezone": zone, "findings": why.explain(job, why.Period.read(at, zone), now)}
