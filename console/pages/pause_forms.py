"""The editors of a pause and of a maintenance window, beside the runs that each would affect."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from console.forms import SpecForm
from console.pages import editing
from console.pages.acting import counted
from console.pages.requests import actor, instant_at
from console.pause_targets import ROWS, thing_or_404, title_of
from scheduling import clock
from scheduling.actions.maintenance import save_window
from scheduling.actions.toggles import switch_off, unstarted_in
from scheduling.engine.affected import Stretch, affected
from scheduling.engine.pauses import EVERYTHING, own_pauses, target_of
from scheduling.engine.reach import Target, jobs_in, outside
from scheduling.models import Organisation, Pause, Role, Scope
from scheduling.shapes import Invalid
from scheduling.specs.pauses import PauseWish, WindowSpec

_JOBS_SHOWN, _TIMES_SHOWN, _OPENINGS_SHOWN = 30, 3, 5
# How far a pause without an end is looked into: past the next month-end.
_FORESIGHT = timedelta(days=35)
_CHOSEN_HERE = (Scope.PROJECT, Scope.ENVIRONMENT, Scope.AGENT_GROUP, Scope.QUEUE)


def choose(request: HttpRequest) -> HttpResponse:
    things = [Organisation.get(), *(t for s in _CHOSEN_HERE for t in ROWS[s].order_by("name"))]
    things = [thing for thing in things if actor(request).may(Role.OPERATOR, thing)]
    context = _page("Pause something") | {
        "description": "Jobs, operations and schedules have these choices in their own menus.",
        "choices": [(title_of(thing), *target_of(thing)) for thing in things],
    }
    return render(request, "pauses/choose.html", context)


def pause(request: HttpRequest, scope: str, pk: int) -> HttpResponse:
    target = thing_or_404(scope, pk)
    freeze = (scope, pk) == EVERYTHING
    initial: dict[str, Any] = {"due": "hold" if freeze else "skip"}
    if old := own_pauses([target], clock.now()).get((scope, pk)):
        until = old.ends_at and f"{timezone.localtime(old.ends_at):%Y-%m-%dT%H:%M:%S}"
        initial = {"reason": old.reason, "until": until, "due": "hold" if old.holds else "skip"}

    def save(wish: PauseWish) -> editing.Done:
        cancelled = switch_off(
            target,
            by=actor(request),
            reason=wish.reason,
            until=wish.until and instant_at(wish.until),
            hold=wish.due == "hold",
            cancel=wish.cancel_waiting,
        )
        also = f", and cancelled {counted(cancelled, 'waiting run')}" if cancelled else ""
        return editing.Done(f"Paused {title_of(target)}{also}.", reverse("pauses"))

    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        wish, now = PauseWish.parse(draft), clock.now()
        end = instant_at(wish.until) if wish.until else now + _FORESIGHT
        if end <= now:
            raise Invalid.at("until", message="This time has already passed.")
        waiting = unstarted_in(target).count()
        return _effects(target, [(now, end)], wish) | {"waiting": waiting}

    title = "Freeze everything" if freeze else f"Pause {title_of(target)}"
    description = f"Running runs go on. The time is in {timezone.get_current_timezone_name()}."
    return editing.edit(
        request,
        SpecForm(PauseWish),
        initial=initial,
        save=save,
        page=_page(title) | {"submit": title.split()[0], "description": description},
        preview=editing.Preview.unless_invalid("pauses/effects.html", facts),
    )


def new_window(request: HttpRequest, scope: str, pk: int) -> HttpResponse:
    tomorrow = timezone.localdate(clock.now()) + timedelta(days=1)
    initial = {
        "triggers": [{"kind": "once", "at": f"{tomorrow}T22:00"}],
        "timezone": timezone.get_current_timezone_name(),
        "duration": "2h",
    }
    return _edit_window(request, thing_or_404(scope, pk), initial, None)


def edit_window(request: HttpRequest, pk: int) -> HttpResponse:
    window = get_object_or_404(Pause.objects.windows(clock.now()), pk=pk)
    target = thing_or_404(window.scope, window.target_id)
    return _edit_window(request, target, window.spec.dump(), window)


def _edit_window(
    request: HttpRequest, target: Model, initial: dict[str, Any], window: Pause | None
) -> HttpResponse:
    def save(spec: WindowSpec) -> editing.Done:
        save_window(target, spec, by=actor(request), window=window)
        return editing.Done(f"Saved the maintenance window “{spec.name}”.", reverse("pauses"))

    def facts(draft: dict[str, Any]) -> dict[str, Any]:
        spec, now = WindowSpec.parse(draft | {"name": "Preview"}), clock.now()
        timing = spec.timing(now, window.timing.anchor if window else None)
        starts = islice(timing.times(now - spec.duration), _OPENINGS_SHOWN)
        openings = [(max(start, now), start + spec.duration) for start in starts]
        return _effects(target, openings, spec) | {"openings": openings}

    return editing.edit(
        request,
        SpecForm(
            WindowSpec,
            first=("name", "description", "triggers", "duration", "timezone", "due"),
            folded=("start_date", "end_date", "skip_closed_days"),
        ),
        initial=initial,
        save=save,
        page=_page(f"Maintenance of {title_of(target)}") | {"submit": "Save window"},
        preview=editing.Preview.unless_invalid("pauses/effects.html", facts),
    )


def _effects(
    target: Model, stretches: Sequence[Stretch], wish: PauseWish | WindowSpec
) -> dict[str, Any]:
    off = _skipping_throughout(stretches)
    if isinstance(wish, PauseWish):  # it takes the place of the target's own toggle
        off.discard(target_of(target))
    reached = jobs_in(*target_of(target)).filter(outside(off))
    jobs = list(affected(reached, stretches, _TIMES_SHOWN))
    shown = jobs[:_JOBS_SHOWN]
    return {"wish": wish, "jobs": shown, "count": len(jobs), "unlisted": len(jobs) - len(shown)}


def _skipping_throughout(stretches: Sequence[Stretch]) -> set[Target]:
    now = clock.now()
    toggles = Pause.objects.active(now).unended(stretches[-1][1] if stretches else now)
    return set(toggles.filter(holds=False).values_list("scope", "target_id"))


def _page(title: str) -> dict[str, Any]:
    return {"title": title, "crumbs": [("Pauses", reverse("pauses"))], "back": reverse("pauses")}
