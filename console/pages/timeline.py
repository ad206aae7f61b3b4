"""All jobs on one time axis, a page of rows at a time."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from console.drawing.time_axis import TimeAxis
from console.drawing.tracks import track_of
from console.lists import Empty
from console.pages.requests import actor, instant
from scheduling import clock
from scheduling.models import Job
from scheduling.timeline.bars import Axis
from scheduling.timeline.rows import GROUPINGS, grouped, rows_of

ROWS = 50


class Span(NamedTuple):
    label: str
    length: timedelta


_SPANS = {
    "2h": Span("2 hours", timedelta(hours=2)),
    "6h": Span("6 hours", timedelta(hours=6)),
    "1d": Span("A day", timedelta(days=1)),
    "3d": Span("3 days", timedelta(days=3)),
    "1w": Span("A week", timedelta(weeks=1)),
    "30d": Span("A month", timedelta(days=30)),
}


def show(request: HttpRequest) -> HttpResponse:
    asked, now = request.GET, clock.now()
    span = asked["span"] if asked.get("span") in _SPANS else "1d"
    grouping = asked["by"] if asked.get("by") in GROUPINGS else "project"
    middle = instant(asked["around"]) if asked.get("around") else now
    half = _SPANS[span].length / 2
    start, end = (int(at.timestamp()) for at in (middle - half, middle + half))

    search, only = (asked.get(key, "").replace("\0", "").strip() for key in ("q", "in"))
    jobs = grouped(actor(request).visible(Job.objects.all()), grouping)
    sizes = dict(jobs.order_by().values_list("heading").annotate(Count("pk")))
    only = only if only in sizes else ""
    jobs = jobs.filter(heading=only) if only else jobs
    jobs = jobs.filter(name__icontains=search[:100]) if search else jobs
    page = Paginator(jobs.select_related("plan", "project"), ROWS).get_page(asked.get("page"))
    axis = TimeAxis(start, end)
    context = {
        "title": "Timeline",
        "topics": "definitions",
        # Not at each run: a busy installation would draw it without rest.
        "every": 15,
        "spans": _SPANS,
        "groupings": GROUPINGS,
        "groups": sorted((name, size) for name, size in sizes.items() if name),
        "chosen": {"span": span, "by": grouping, "in": only, "q": search},
        "kind": GROUPINGS[grouping].lower(),
        "ungrouped": "No queue" if grouping == "queue" else "Not deployed",
        "start": middle - half,
        "end": middle + half,
        "earlier": _parameter(middle - half),
        "later": _parameter(middle + half),
        "ticks": axis.ticks(),
        "now": axis.percent(now.timestamp()) if start <= now.timestamp() <= end else "",
        "page": page,
        "tracks": [track_of(row, axis) for row in rows_of(list(page), Axis(start, end), now)],
        "empty": _nothing(has_jobs=bool(sizes)),
    }
    return render(request, "timeline/timeline.html", context)


def _parameter(at: datetime) -> str:
    return at.isoformat(timespec="minutes")


def _nothing(*, has_jobs: bool) -> Empty:
    if has_jobs:
        return Empty("magnifying-glass", "No job matches", "Try another name, or another group.")
    text = "Each job gets a row here, with its runs and its coming times."
    return Empty("bolt", "No jobs yet", text, action="Go to jobs", url=reverse("jobs"))
