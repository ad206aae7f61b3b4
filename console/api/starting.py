from collections.abc import Callable
from datetime import datetime
from functools import partial
from hashlib import sha256
from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Header, Schema

from console.api import shapes
from console.api.gate import Noun, token_of
from console.api.jobs import job_at
from console.api.operations import operation_at
from console.api.paging import one_of
from console.pages.requests import actor
from scheduling import clock
from scheduling.actions import backfill, restarts, single_times, starting
from scheduling.actions.receipts import once
from scheduling.actions.references import References
from scheduling.models import Environment, Run, Token
from scheduling.recurrence.fields import Instant
from scheduling.shapes import Name, Spec, stored
from scheduling.specs import RunRequest
from scheduling.specs.backfill import Backfill
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.order import RunOrder

endpoint = Noun("Starting runs")
Key = Annotated[
    str,
    Header(
        alias="Idempotency-Key",
        pattern="^[ -~]{0,200}$",
        description="For 24 hours, repeating the request with this key starts nothing more.",
    ),
]


class OperationOrder(RunOrder):
    environment: Name = DEFAULT_ENVIRONMENT


class PastTime(Spec):
    at: Instant


class Filled(Schema):
    times: list[datetime] = Field([], description="Of a dry run.")
    run_ids: list[int] = []


def started(request: HttpRequest, token: Token, key: str, start: Callable[[], Run]) -> Any:
    [pk] = _once(request, token, key, lambda: [start().pk])
    return one_of(shapes.Run, Run.objects.all(), pk)


@endpoint("POST /operations/{pk}/runs 201", "operation-run run-new", shapes.Run)
def run_operation(
    request: HttpRequest, pk: int, order: OperationOrder | None = None, key: Key = ""
) -> Any:
    """It runs even while it is paused."""
    order = order or OperationOrder.parse({})
    place = References(Environment.objects.all()).get(order.environment, "environment")
    run = partial(
        starting.run_operation, operation_at(pk), by=actor(request), environment=place, order=order
    )
    return started(request, token_of(request), key, run)


@endpoint("POST /jobs/{pk}/runs 201", "job-run", shapes.Run)
def run_job(request: HttpRequest, pk: int, order: RunOrder | None = None, key: Key = "") -> Any:
    """It runs even while it is paused, and with its own profile unless `profile` names another."""
    job = job_at(pk)
    if order and job.plan and order.profile is None:
        order = RunOrder.take(order, profile=stored(RunRequest, job.plan.request).profile)
    run = partial(starting.run_job, job, by=actor(request), order=order)
    return started(request, token_of(request), key, run)


@endpoint("POST /jobs/{pk}/past-runs 201", "job-run-past", shapes.Run)
def run_past_time(request: HttpRequest, pk: int, time: PastTime, key: Key = "") -> Any:
    run = partial(single_times.run_past_time, job_at(pk), time.at, by=actor(request))
    return started(request, token_of(request), key, run)


@endpoint("POST /runs/{pk}/restart 201", "run-restart", shapes.Run)
def restart_run(
    request: HttpRequest, pk: int, wish: restarts.Restart | None = None, key: Key = ""
) -> Any:
    original, wish = get_object_or_404(Run, pk=pk), wish or restarts.Restart.parse({})
    run = partial(restarts.restart, original, wish, by=actor(request))
    return started(request, token_of(request), key, run)


@endpoint("POST /jobs/{pk}/backfill", "job-backfill", Filled)
def backfill_job(
    request: HttpRequest, pk: int, wish: Backfill, dry_run: bool = False, key: Key = ""
) -> Any:
    if dry_run:
        fills = backfill.propose(job_at(pk), wish, clock.now()).fills
        return {"times": [fill.due_at for fill in fills]}
    fill = partial(backfill.backfill, job_at(pk), wish, by=actor(request))
    return {"run_ids": _once(request, token_of(request), key, fill)}


def _once(
    request: HttpRequest, token: Token, key: str, start: Callable[[], list[int]]
) -> list[int]:
    digest = sha256(f"{request.path} ".encode() + request.body).hexdigest()
    return once(token, key, digest, start) if key else start()
