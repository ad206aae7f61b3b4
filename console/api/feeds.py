"""A project's coming runs, for a calendar program."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from heapq import merge
from itertools import islice

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from console.api.gate import Noun
from console.secret_urls import own_address
from scheduling import clock
from scheduling.actions.tokens import actor_of, use_token
from scheduling.engine.affected import affected
from scheduling.engine.pauses import Pauses
from scheduling.engine.usual import usual_durations
from scheduling.models import Job, Project, Token

endpoint = Noun("Calendar feeds")

FORESIGHT = timedelta(days=35)
# So that a job of every minute leaves room for the monthly one.
MOST_OF_A_JOB = 100
MOST_EVENTS = 2_000
_SHORTEST = timedelta(minutes=1)


@endpoint("GET /feeds/{secret}.ics 200", "", responses={200: {"content": {"text/calendar": {}}}})
def get_feed(request: HttpRequest, secret: str) -> HttpResponse:
    """The address comes from the project's page, and works while its maker may see the project."""
    import icalendar  # it is slow to load, and few installations have a feed

    token = use_token(Token.Kind.FEED, secret)
    project = token and actor_of(token).projects().filter(pk=token.project_id or 0).first()
    if not project:
        raise Http404
    now, calendar = clock.now(), icalendar.Calendar()
    calendar.add("prodid", "-//Rota//Coming runs//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", f"Rota: {project.name}")
    coming = list(islice(_coming(project, now), MOST_EVENTS))
    usual = usual_durations({job.pk for _, job in coming})
    for at, job in coming:
        event, start = icalendar.Event(), at.astimezone(UTC)
        event.add("uid", f"{job.pk}-{start:%Y%m%dT%H%M%S}@{request.get_host()}")
        event.add("dtstamp", now)
        event.add("dtstart", start)
        event.add("dtend", start + max(usual.get(job.pk, _SHORTEST), _SHORTEST))
        event.add("summary", job.name)
        event.add("description", job.description)
        event.add("url", own_address(request) + reverse("job", args=[job.pk]))
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return HttpResponse(calendar.to_ical(), content_type="text/calendar; charset=utf-8")


def _coming(project: Project, now: datetime) -> Iterator[tuple[datetime, Job]]:
    """Earliest first, without the times that a pause covers."""
    planned = project.jobs.filter(plan__isnull=False, problem="")
    jobs, end = planned.select_related("plan").in_bulk(), now + FORESIGHT
    pauses = Pauses([job.in_force for job in jobs.values()], now, end)

    def times_of(job: Job, times: list[datetime]) -> Iterator[tuple[datetime, Job]]:
        own = pauses.of(job.in_force)
        return ((at, job) for at in times if not any(pause.covers(at) for pause in own))

    found = affected(planned, [(now, end)], MOST_OF_A_JOB)
    lines = [times_of(jobs[each.job_id], each.times) for each in found if each.job_id in jobs]
    return merge(*lines, key=lambda pair: pair[0])
