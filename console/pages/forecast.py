"""The coming week: demand against capacity, and the runs that will be late or skipped."""

from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.drawing.demand import chart_of
from console.drawing.time_axis import TimeAxis
from console.pages.requests import actor
from scheduling import clock
from scheduling.forecast.play import Play
from scheduling.forecast.troubles import Wording, roughly, troubles
from scheduling.forecast.workload import read_workload
from scheduling.recurrence.units import moment_of

_WEEK = timedelta(weeks=1)
_ROWS = 25


def show(request: HttpRequest) -> HttpResponse:
    now, seen = clock.now(), actor(request).project_ids
    workload = read_workload(now)
    play = Play(workload, now, now + _WEEK)
    own = [work for work in workload.jobs.values() if seen is None or work.project_id in seen]
    groups = {work.agent_group_id for work in own}
    found = troubles(play, seen)
    page = Paginator(found, _ROWS).get_page(request.GET.get("page"))
    wording = Wording(play, [trouble.first for trouble in page], seen)
    late = sum(trouble.count for trouble in found if not trouble.first.is_dropped)
    context = {
        "title": "Forecast",
        "description": "The coming week, if each job takes as long as it usually does.",
        "has_jobs": bool(own),
        "horizon": moment_of(int(play.horizon)).replace(second=0),
        "reach": roughly(play.horizon - play.start) if play.horizon < play.end else "",
        "runs": sum(seen is None or run.work.project_id in seen for run in play.runs),
        "late": late,
        "dropped": sum(trouble.count for trouble in found) - late,
        "unknown": sum(work.job_id in workload.unknown for work in own),
        "is_partial": seen is not None,
        "ticks": TimeAxis(play.start, play.horizon).ticks(),
        "charts": [chart_of(pool, play) for pk, pool in play.pools.items() if pk in groups],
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
