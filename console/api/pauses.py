from typing import Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from console.api import shapes
from console.api.gate import Noun
from console.api.paging import Page, Paging, page_of
from console.pages.requests import actor
from console.pause_targets import seen_by, thing_or_404
from scheduling import clock
from scheduling.actions import maintenance, toggles
from scheduling.actions.single_times import restore_time
from scheduling.engine.reach import on_deleted
from scheduling.models import Pause
from scheduling.recurrence.fields import Instant
from scheduling.specs.pauses import PauseWish, WindowSpec

endpoint = Noun("Pauses")
Scope = Literal[
    "job", "operation", "schedule", "project", "environment", "queue", "agent_group", "everything"
]
_TOGGLES = "pause-new pause-choose job-toggle operation-toggle schedule-toggle project-toggle"


class Pausing(PauseWish):
    until: Instant | None = None


@endpoint("GET /pauses", "pauses pauses-ended", Page[shapes.PauseRecord])
def list_pauses(request: HttpRequest, place: Paging, include_ended: bool = False) -> Any:
    rows = Pause.objects.filter(seen_by(actor(request)))
    if not include_ended:
        rows = rows.unended(clock.now()).exclude(on_deleted())
    return page_of(shapes.PauseRecord, rows, place)


@endpoint("POST /toggles/{scope}/{pk}/off", _TOGGLES, dict[str, int])
def switch_off(request: HttpRequest, scope: Scope, pk: int, wish: Pausing | None = None) -> Any:
    """The id of `everything` is 0. Says how many waiting runs were `cancelled`."""
    wish = wish or Pausing.parse({})
    cancelled = toggles.switch_off(
        thing_or_404(scope, pk),
        by=actor(request),
        reason=wish.reason,
        until=wish.until,
        hold=wish.due == "hold",
        cancel=wish.cancel_waiting,
    )
    return {"cancelled": cancelled}


@endpoint("POST /toggles/{scope}/{pk}/on", _TOGGLES)
def switch_on(request: HttpRequest, scope: Scope, pk: int) -> None:
    toggles.switch_on(thing_or_404(scope, pk), by=actor(request))


@endpoint("POST /toggles/{scope}/{pk}/windows 201", "window-new", shapes.PauseRecord)
def create_window(request: HttpRequest, scope: Scope, pk: int, spec: WindowSpec) -> Any:
    return maintenance.save_window(thing_or_404(scope, pk), spec, by=actor(request))


@endpoint("GET /pauses/{pk}", "pause", shapes.PauseRecord)
def get_pause(request: HttpRequest, pk: int) -> Any:
    return get_object_or_404(Pause, pk=pk)


@endpoint("PUT /pauses/{pk}", "window-edit", shapes.PauseRecord)
def replace_window(request: HttpRequest, pk: int, spec: WindowSpec) -> Any:
    """The window that it gives back has a new id, and the old one has ended."""
    old = get_object_or_404(Pause.objects.windows(clock.now()), pk=pk)
    target = thing_or_404(old.scope, old.target_id)
    return maintenance.save_window(target, spec, by=actor(request), window=old)


@endpoint("DELETE /pauses/{pk}", "window-delete time-restore")
def delete_pause(request: HttpRequest, pk: int) -> None:
    """Deletes a maintenance window, or undoes the skip or move of one time."""
    if moved := Pause.objects.filter(pk=pk, kind=Pause.Kind.ONE_TIME).first():
        restore_time(moved, by=actor(request))
    else:
        window = get_object_or_404(Pause.objects.windows(clock.now()), pk=pk)
        maintenance.delete_window(window, by=actor(request))


@endpoint("POST /pauses/{pk}/end", "pause-end")
def end_pause(request: HttpRequest, pk: int) -> None:
    """Of a window, only the opening that is under way."""
    now = clock.now()
    pause = get_object_or_404(Pause.objects.during(now, now), pk=pk)
    maintenance.end_pause(pause, thing_or_404(pause.scope, pause.target_id), by=actor(request))
