"""Acting on the selected jobs, or on all that a filter matches, after saying which they are."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict

from console.pages.acting import Question, action, confirm, counted, toast
from console.pages.deletion import WHAT_BECOMES_OF_RUNS
from console.pages.requests import actor, number
from console.tables.jobs import JobFilters
from scheduling.actions.jobs import delete_jobs
from scheduling.actions.many_jobs import run_jobs, runnable, switch_jobs_off, switch_jobs_on
from scheduling.engine import sql
from scheduling.models import Job, Role
from scheduling.shapes import Invalid


class Deed(NamedTuple):
    verb: str
    done: str
    effect: str
    role: Role
    act: Callable[..., int]


ENABLE = Deed(
    "Enable",
    "Enabled",
    "Those that are off run again from their next times. Other pauses stay as they are.",
    Role.OPERATOR,
    switch_jobs_on,
)
DISABLE = Deed(
    "Disable",
    "Disabled",
    "They start nothing by themselves until they are enabled. Running runs go on.",
    Role.OPERATOR,
    switch_jobs_off,
)
RUN = Deed(
    "Run",
    "Started",
    "Each runs now with its own values, even if it is paused or switched off.",
    Role.OPERATOR,
    run_jobs,
)
DELETE = Deed(
    "Delete",
    "Deleted",
    f"Their operations and schedules stay. {WHAT_BECOMES_OF_RUNS}",
    Role.EDITOR,
    delete_jobs,
)


@action
def act(request: HttpRequest, deed: Deed) -> HttpResponse:
    by, asked = actor(request), _asked_for(request)
    if not (total := asked.count()):
        raise Invalid.at(message=f"Select the jobs to {deed.verb.lower()} first.")
    jobs = asked.filter(project__in=by.projects(deed.role))
    cause = f"needing the role of {deed.role.label.lower()}"
    if deed is RUN:
        jobs, cause = runnable(jobs), f"not deployed, set aside or {cause}"
    found = list(jobs.order_by("name", "pk").values_list("pk", "name", "project__name"))
    left_out = f"Left out, as {cause}: {counted(total - len(found), 'job')}."
    if not found:
        raise Invalid.at(message=left_out)
    ids, verb = [pk for pk, _, _ in found], f"{deed.verb} {counted(len(found), 'job')}"
    question = Question(
        f"{verb}?",
        f"{deed.effect} {left_out}" if total > len(found) else deed.effect,
        verb,
        [f"{name} (in {project})" for _, name, project in found],
        destructive=deed is DELETE,
    )
    if "matching" in request.POST:
        # A filter may match other jobs by the time that the question is answered.
        question.answer = hashlib.sha256(repr(sorted(ids)).encode()).hexdigest()
    confirm(request, question)
    return toast(request, f"{deed.done} {counted(deed.act(ids, by=by), 'job')}.")


def _asked_for(request: HttpRequest) -> QuerySet[Job]:
    jobs = actor(request).visible(Job.objects.all())
    if "matching" not in request.POST:
        ids = [pk for pk in map(number, request.POST.getlist("id")) if pk]
        return jobs.filter(pk__in=sql.each(ids))
    filters = JobFilters(QueryDict(request.POST["matching"]), jobs, request=request)
    # A list ignores a wrong filter; here that would widen what is acted on.
    if not filters.is_valid():
        raise Invalid.at(message="One of the filters is not valid. Correct it and try again.")
    matching: QuerySet[Job] = filters.qs
    return matching
