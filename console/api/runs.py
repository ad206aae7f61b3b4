from datetime import date, datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema

from console.api import shapes
from console.api.gate import Noun
from console.api.paging import Id, Page, Paging, as_page, filtered, filtering, page_of
from console.lists.seeking import following
from console.pages.requests import actor
from console.tables.runs import RunFilters
from scheduling.actions import runs
from scheduling.engine.logs import read_log
from scheduling.models import Run
from scheduling.shapes import Invalid

endpoint = Noun("Runs")


class Step(Schema):
    name: str
    state: str
    reason: str
    started_at: datetime | None
    finished_at: datetime | None
    exit_code: int | None
    child_run_id: int | None


class Attempt(Schema):
    number: int
    agent: str | None = shapes.at("agent.name")
    state: str
    reason: str
    started_at: datetime | None
    finished_at: datetime | None
    log_pruned: bool
    steps: list[Step]


class Given(Schema):
    text: str = Field(description="For a secret, its name.")
    source: str
    secret: bool


class WholeRun(shapes.Run):
    revision: int = shapes.at("revision.number")
    profile: str | None = shapes.at("asked.profile")
    business_date: date | None
    values: dict[str, Given] = shapes.at("settled.values")
    attempts: list[Attempt]

    @staticmethod
    def resolve_attempts(run: Run) -> Any:
        return list(run.attempts.select_related("agent").order_by("number"))


class Output(Schema):
    attempt: int | None
    text: str
    end: int = Field(description="Give it as `after`, with the same `attempt`, for what follows.")
    ended: bool = Field(description="Whether the run has ended.")


@endpoint("GET /runs", "runs project-runs", Page[shapes.Run], **filtering(RunFilters))
def list_runs(request: HttpRequest, place: Paging) -> Any:
    """Newest first: by id, or with `since` or `until` by due time."""
    seen = actor(request).visible(Run.objects.all())
    rows = filtered(request, seen, RunFilters)
    if not RunFilters(request.GET, seen, request=request).default_sort():
        return page_of(shapes.Run, rows, place)
    rows = shapes.Run.ready(rows).order_by("-due_at", "-pk")
    if place.cursor is not None:
        if (mark := seen.filter(pk=place.cursor).first()) is None:
            raise Invalid.at("cursor", message="That run has been removed. Start again.")
        rows = following(rows, mark)
    return as_page(list(rows[: place.limit + 1]), place)


@endpoint("GET /runs/{pk}", "run", WholeRun)
def get_run(request: HttpRequest, pk: int) -> Any:
    return _run(pk)


@endpoint("GET /runs/{pk}/log", "run-log attempt-log run-download", Output)
def get_log(request: HttpRequest, pk: int, attempt: int | None = None, after: Id = 0) -> Any:
    """Of the latest attempt, unless one is named by its number."""
    # The run is read first: once it has ended, all of its output is there to be read.
    run = _run(pk)
    attempts = run.attempts.order_by("number")
    found = attempts.last() if attempt is None else get_object_or_404(attempts, number=attempt)
    if found is None:
        return {"attempt": None, "text": "", "end": 0, "ended": not run.is_live}
    log = read_log(found.pk, after=after)
    return {"attempt": found.number, "text": log.text, "end": log.end, "ended": not run.is_live}


@endpoint("POST /runs/{pk}/cancel", "run-cancel", shapes.Run)
def cancel_run(request: HttpRequest, pk: int) -> Any:
    runs.cancel(_run(pk), by=actor(request))
    return _run(pk)


@endpoint("POST /runs/{pk}/mark-succeeded", "run-succeeded", shapes.Run)
def mark_succeeded(request: HttpRequest, pk: int, excuse: runs.Excuse) -> Any:
    runs.mark_succeeded(_run(pk), excuse, by=actor(request))
    return _run(pk)


@endpoint("POST /runs/{pk}/mark-lost", "run-lost", shapes.Run)
def mark_lost(request: HttpRequest, pk: int) -> Any:
    runs.mark_lost(_run(pk), by=actor(request))
    return _run(pk)


def _run(pk: int) -> Run:
    return get_object_or_404(Run, pk=pk)
