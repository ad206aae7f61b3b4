"""A job's single times: skipping or moving a coming one, and running past ones."""

from datetime import timedelta
from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from console.forms import SpecForm
from console.pages import editing
from console.pages.acting import Question, action, confirm, counted, toast
from console.pages.headings import DEFINITIONS_AND_RUNS, crumbs_to
from console.pages.requests import actor, instant, instant_at
from console.switches import Switches
from console.templatetags.definitions import url_of
from scheduling import clock
from scheduling.actions import backfill as backfilling
from scheduling.actions import single_times
from scheduling.engine.pauses import Pauses
from scheduling.models import Job, Pause
from scheduling.specs.backfill import Backfill
from scheduling.specs.pauses import MoveWish

_TIMES_SHOWN = 20
# Twenty times of a yearly job would span a great many openings of a daily window.
_FORESIGHT = timedelta(days=400)
_PLANNED = Job.objects.filter(plan__isnull=False, problem="")


def coming(request: HttpRequest, pk: int) -> HttpResponse:
    job, now = get_object_or_404(Job.objects, pk=pk), clock.now()
    after = max(now, instant(request.GET["after"])) if "after" in request.GET else now
    planned = job.plan and not job.problem
    times = list(islice(job.timing.times(after), _TIMES_SHOWN)) if planned else []
    last = min(times[-1], after + _FORESIGHT) if times else after
    pauses = Pauses([job.in_force], after, last).of(job.in_force)
    changes = list(Pause.objects.one_times(now).filter(target_id=pk))
    moved = {change.moved_to for change in changes}
    context = {
        "title": "Coming times",
        "description": "Skipping or moving one leaves the schedule, and its other jobs, alone.",
        "crumbs": crumbs_to(job),
        "topics": DEFINITIONS_AND_RUNS,
        "job": job,
        "times": [(at, at in moved, [p for p in pauses if p.covers(at)]) for at in times],
        "later": times[-1].isoformat() if len(times) == _TIMES_SHOWN else "",
        "changes": changes,
    }
    return render(request, "pauses/times.html", context)


@action
def skip(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.objects, pk=pk)
    single_times.move_time(job, instant(request.GET.get("at")), None, by=actor(request))
    return toast(request, f"Skipped one time of “{job}”.")


def move(request: HttpRequest, pk: int) -> HttpResponse:
    job, at = get_object_or_404(_PLANNED, pk=pk), instant(request.GET.get("at"))
    local, back = timezone.localtime(at), url_of(job, "times")

    def save(wish: MoveWish) -> editing.Done:
        to = wish.to and instant_at(wish.to)
        single_times.move_time(job, at, to, by=actor(request), reason=wish.reason)
        return editing.Done(f"{'Moved' if to else 'Skipped'} one time of “{job}”.", back)

    page = {
        "title": f"Move the run of {local:%a} {local.day} {local:%b %H:%M}",
        "description": f"Times are in {local.tzinfo}. The run keeps its business date.",
        "crumbs": [*crumbs_to(job), ("Coming times", back)],
    }
    return editing.edit(
        request,
        SpecForm(MoveWish),
        initial={"to": f"{local:%Y-%m-%dT%H:%M}"},
        save=save,
        page=page | {"submit": "Save", "back": back},
    )


@action
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    change = get_object_or_404(Pause, pk=pk, kind=Pause.Kind.ONE_TIME)
    single_times.restore_time(change, by=actor(request))
    return toast(request, "The time is back as it was planned.")


@action
def run_past(request: HttpRequest, pk: int) -> HttpResponse:
    job, at = get_object_or_404(Job.objects, pk=pk), instant(request.GET.get("at"))
    if holds := Switches([job]).holding(job):
        text = "It will run once, and stay paused. What holds it:"
        title = f"Run “{job}” while it is paused?"
        confirm(request, Question(title, text, "Run now", [str(hold) for hold in holds]))
    run = single_times.run_past_time(job, at, by=actor(request))
    return toast(request, f"Asked for run #{run.pk}.", link=reverse("run", args=[run.pk]))


def backfill(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job.objects, pk=pk)

    def save(wish: Backfill) -> editing.Done:
        runs = backfilling.backfill(job, wish, by=actor(request))
        return editing.Done(f"Asked for {counted(len(runs), 'run')}.", url_of(job))

    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        return {"proposal": backfilling.propose(job, Backfill.parse(draft), clock.now())}

    today = timezone.localdate(clock.now())
    page = {
        "title": "Backfill",
        "description": "Runs the job for its past due times, oldest first.",
        "crumbs": crumbs_to(job),
    }
    return editing.edit(
        request,
        SpecForm(Backfill),
        initial={"from": str(today - timedelta(days=1)), "to": str(today)},
        save=save,
        page=page | {"submit": "Start backfill", "back": url_of(job)},
        preview=editing.Preview.unless_invalid("pauses/backfill.html", facts),
    )
