"""A job's Why? tab: the checklist for now, and the answer for a day or a time."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.pages.headings import page_of
from console.templatetags.access import allowed
from scheduling import clock, why
from scheduling.models import Job
from scheduling.recurrence import zone
from scheduling.shapes import Invalid

_LOOKS = {
    "ok": ("good", "check-circle", "Fine"),
    "note": ("quiet", "information-circle", "Note"),
    "problem": ("bad", "x-circle", "Problem"),
}


class Line(NamedTuple):
    finding: why.Finding
    tone: str
    symbol: str
    status: str
    # Addresses by their labels.
    links: dict[str, str]


def show(request: HttpRequest, pk: int) -> HttpResponse:
    jobs = Job.objects.select_related("plan", "project", "operation", "schedule", "environment")
    job, now = get_object_or_404(jobs, pk=pk), clock.now()
    zone_name, checklist = why.zone_of(job), why.checklist(job, now)
    day, time = request.GET.get("day", ""), request.GET.get("time", "")
    context: dict[str, Any] = {
        "topics": "definitions runs health",
        "zone": zone_name,
        "day": day or str(now.astimezone(zone(zone_name)).date()),
        "time": time,
        "verdict": why.verdict(checklist),
        "is_held": any(finding.status == "problem" for finding in checklist),
        "checklist": [_line(job, finding) for finding in checklist],
    }
    if asked := request.GET.get("at") or (f"{day}T{time}" if time else day):
        try:
            period = why.Period.read(asked, zone_name)
            lines = [_line(job, finding) for finding in why.explain(job, period, now)]
            context |= {"period": period, "answer": lines}
            if "at" in request.GET:
                local = period.first.astimezone(zone(zone_name))
                context["day"] = str(local.date())
                context["time"] = "" if period.is_day else f"{local:%H:%M:%S}".removesuffix(":00")
        except Invalid as error:
            context["refusal"] = error.problems[0].message
    return render(request, "why/why.html", page_of(job) | context)


def _line(job: Job, finding: why.Finding) -> Line:
    links = {}
    if finding.run_id:
        links["See the run"] = reverse("run", args=[finding.run_id])
    if finding.pause_id:
        links["See the pause"] = reverse("pause", args=[finding.pause_id])
    if finding.see_at:
        label = "Go to that time" if finding.code in ("moved", "more") else "Nearest time"
        links[label] = f"?at={finding.see_at.astimezone(zone('UTC')):%Y-%m-%dT%H:%M:%SZ}"
    if finding.fix and (remedy := _remedies(job).get(finding.code)):
        label, route, *arguments = remedy
        if None not in arguments and allowed(route, job):
            links[label] = reverse(route, args=arguments)
    return Line(finding, *_LOOKS[finding.status], links)


def _remedies(job: Job) -> dict[str, tuple[Any, ...]]:
    """By the code of a finding: a label, a route and its arguments."""
    calendar_id = job.plan.calendar_id if job.plan else None
    remedies = {
        "not_deployed undeployed_changes": (
            *("Review and deploy", "deployments"),
            *(job.project_id, job.environment_id),
        ),
        "before_start after_end finished query": (
            *("Edit the schedule", "schedule-edit"),
            job.schedule_id,
        ),
        "holiday closed_day": ("See the calendar", "calendar", calendar_id),
        "unreadable no_place": ("Edit the job", "job-edit", job.pk),
        "missed not_yet": ("Backfill", "job-backfill", job.pk),
        "no_agent": ("See the agents", "agents"),
        "waiting": ("See the queues", "queues"),
    }
    return {code: remedy for codes, remedy in remedies.items() for code in codes.split()}
