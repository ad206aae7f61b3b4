"""The coming week: demand against capacity, and the runs that will be late or skipped."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.drawing.demand import chart_of
from console.drawing.time_axis import TimeAxis
from console.pages.requests import actor
from scheduling import clock
from scheduling.forecast.troubles import Wording, roughly
from scheduling.forecast.week import Week
from scheduling.recurrence.units import moment_of

_ROWS = 25


def show(request: HttpRequest) -> HttpResponse:
    seen = actor(request).project_ids
    week = Week(clock.now(), seen)
    play, page = week.play, Paginator(week.troubles, _ROWS).get_page(request.GET.get("page"))
    wording = Wording(play, [trouble.first for trouble in page], seen)
    context = {
        "title": "Forecast",
        "description": "The coming week, if each job takes as long as it usually does.",
        "has_jobs": bool(week.jobs),
        "horizon": week.until.replace(second=0),
        "reach": roughly(play.horizon - play.start) if play.horizon < play.end else "",
        "runs": week.runs,
        "late": week.late,
        "dropped": week.dropped,
        "unknown": week.unknown,
        "is_partial": seen is not None,
        "ticks": TimeAxis(play.start, play.horizon).ticks(),
        "charts": [chart_of(pool, play) for pool in week.pools],
        "page": page,
        "troubles": [
            {
                "trouble": trouble,
                "job": wording.jobs[trouble.first.work.job_id],
                "due": moment_of(int(trouble.first.due)),
                "cause": wording.cause(trouble.first),
                "wait": roughly(trouble.longest_wait) if trouble.longest_wait else "",
            }
            for trouble in page
        ],
    }
    return render(request, "forecast/forecast.html", context)
