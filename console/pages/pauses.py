"""The list of pauses, and what one pause passed over."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import F, Model, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.pages.acting import Question, action, confirm, go_to, toast
from console.pages.headings import DEFINITIONS_AND_RUNS
from console.pages.requests import actor, instant, number
from console.pause_targets import seen_by, things_at, title_of
from scheduling import clock
from scheduling.actions.maintenance import delete_window, end_pause
from scheduling.engine.affected import Affected, affected
from scheduling.engine.missed import TICK
from scheduling.engine.pauses import spans_between
from scheduling.engine.reach import jobs_in, on_deleted
from scheduling.models import Job, Pause, Role, Run, RunState
from scheduling.shapes import Invalid

_PAGE_SIZE, _TIMES_OF_EACH, _TIMES_OF_ONE = 50, 5, 100
_OPENINGS_KEPT = timedelta(days=35)


class Row(NamedTuple):
    pause: Pause
    thing: Model | None
    title: str
    # The span that is under way, or else the next. None once it is over.
    span: Pause | None
    is_open: bool


def index(request: HttpRequest, ended: bool = False) -> HttpResponse:
    now = clock.now()
    if ended:
        pauses = Pause.objects.filter(ends_at__lte=now, starts_at__lt=F("ends_at"))
    else:
        pauses = Pause.objects.unended(now).exclude(on_deleted())
    order = ("-ends_at", "-pk") if ended else ("-kind", "-pk")
    page = Paginator(pauses.filter(seen_by(actor(request))).order_by(*order), _PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    context = {
        "title": "Pauses",
        "topics": "definitions",
        "tabs": {"Now and planned": reverse("pauses"), "Ended": reverse("pauses-ended")},
        "ended": ended,
        "page": page,
        "rows": _rows(list(page), now),
    }
    return render(request, "pauses/index.html", context)


def show(request: HttpRequest, pk: int) -> HttpResponse:
    pause, now = get_object_or_404(Pause, pk=pk), clock.now()
    [row] = _rows([pause], now)
    first = (number(request.GET.get("from")) or 0) % 10**9
    found = list(islice(_passed_over(request, pause, now), first, first + _PAGE_SIZE + 1))
    jobs = found[:_PAGE_SIZE]
    spans = [Q(job=job.job_id, due_at__in=job.times) for job in jobs]
    runs = Run.objects.filter(Q(pk__in=[]) | Q(*spans, _connector=Q.OR))
    ran = runs.exclude(state__in=(RunState.SKIPPED, RunState.MISSED)).order_by("pk")
    operated = Job.objects.filter(
        pk__in=[job.job_id for job in jobs], project__in=actor(request).projects(Role.OPERATOR)
    )
    latest = {(run.job_id, run.due_at): run for run in ran}
    context = {
        "title": pause.name or f"Pause of {row.title}",
        "crumbs": [("Pauses", reverse("pauses"))],
        "topics": DEFINITIONS_AND_RUNS,
        "row": row,
        "jobs": [(job, [(at, latest.get((job.job_id, at))) for at in job.times]) for job in jobs],
        "runnable": set(operated.values_list("pk", flat=True)),
        "following": first + _PAGE_SIZE if len(found) > _PAGE_SIZE else None,
    }
    return render(request, "pauses/pause.html", context)


@action
def end(request: HttpRequest, pk: int) -> HttpResponse:
    now = clock.now()
    [row] = _rows([get_object_or_404(Pause.objects.during(now, now), pk=pk)], now)
    if row.thing is None:
        raise Invalid.at(message="What it paused has been deleted.")
    text = "Runs that it holds start at once. Other pauses stay as they are."
    confirm(request, Question(f"End the pause of {row.title}?", text, "End now"))
    end_pause(row.pause, row.thing, by=actor(request))
    return go_to(request, reverse("pause", args=[pk]), f"Ended the pause of {row.title}.")


@action
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    window = get_object_or_404(Pause.objects.windows(clock.now()), pk=pk)
    text = "It will not open again. If it is open, it ends now and the runs that it holds start."
    confirm(request, Question(f"Delete “{window.name}”?", text, "Delete window", destructive=True))
    delete_window(window, by=actor(request))
    return toast(request, f"Deleted the maintenance window “{window.name}”.")


def _rows(pauses: Sequence[Pause], now: datetime) -> list[Row]:
    things, rows = things_at((pause.scope, pause.target_id) for pause in pauses), []
    for pause in pauses:
        thing = things.get((pause.scope, pause.target_id))
        title = title_of(thing) if thing else f"a deleted {pause.scope}"
        span = None if pause.ends_at and pause.ends_at <= now else next(pause.spans(now), None)
        rows.append(Row(pause, thing, title, span, bool(span and span.covers(now))))
    return rows


def _passed_over(request: HttpRequest, pause: Pause, now: datetime) -> list[Affected]:
    jobs = actor(request).visible(jobs_in(pause.scope, pause.target_id))
    if pause.kind == Pause.Kind.ONE_TIME:
        skipped = jobs if pause.starts_at <= now and not pause.moved_to else []
        return [Affected(job.pk, job.name, [pause.starts_at], more=False) for job in skipped]
    start, most = pause.starts_at, _TIMES_OF_EACH
    if pause.kind == Pause.Kind.WINDOW:
        start = max(start, min(now, pause.ends_at or now) - _OPENINGS_KEPT)
    if job_id := number(request.GET.get("job")):
        jobs, most = jobs.filter(pk=job_id), _TIMES_OF_ONE
        start = (
            max(start, instant(request.GET["after"]) + TICK) if "after" in request.GET else start
        )
    stretches = [
        (max(start, span.starts_at), min(now + TICK, span.ends_at or now + TICK))
        for span in spans_between(pause, start, now)
    ]
    return list(affected(jobs, stretches, most))
