"""Maintenance windows. A change ends the window's pause and starts another, so the past stays."""

from collections.abc import Sequence
from copy import copy

from django.db.models import Model

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.toggles import current, end, switch_on
from scheduling.engine.pauses import spans_between, target_of
from scheduling.engine.reach import on_deleted
from scheduling.models import Pause, Project, Role
from scheduling.models.projects import ProjectPart
from scheduling.shapes import Invalid
from scheduling.specs.pauses import WindowSpec


def save_window(
    target: Model, spec: WindowSpec, *, by: Actor, window: Pause | None = None
) -> Pause:
    """Creates a window, or replaces `window`."""
    with changing(by, role=Role.OPERATOR, within=target) as change:
        change.actor.require(Role.OPERATOR, window or target)
        earlier = _in_force(change, window) if window else None
        draft = draft_window(change, current(change, target), spec, earlier)
        if draft.ends_at and draft.ends_at <= change.now:
            raise Invalid.at("triggers", message="All of its times have passed.")
        namesakes = Pause.objects.windows(change.now).filter(
            project_id=draft.project_id, name=spec.name
        )
        if namesakes.exclude(on_deleted()).exclude(pk=earlier.pk if earlier else 0).exists():
            raise Invalid.at("name", message="Another maintenance window has this name.")
        return put_window(change, draft, earlier)


def delete_window(window: Pause, *, by: Actor) -> None:
    with changing(by, role=Role.OPERATOR, within=window) as change:
        remove_windows(change, [_in_force(change, window)])


def end_pause(pause: Pause, target: Model, *, by: Actor) -> None:
    if pause.kind == Pause.Kind.WINDOW:
        shut_window(pause, by=by)
    else:
        switch_on(target, by=by)


def shut_window(window: Pause, *, by: Actor) -> None:
    """Ends the opening that is under way. Later ones come as planned."""
    with changing(by, role=Role.OPERATOR, within=window) as change:
        window = _in_force(change, window)
        openings = spans_between(window, change.now, change.now)
        if not openings:
            raise Invalid.at(message=f"The maintenance window “{window.name}” is not open.")
        rest = copy(window)
        rest.pk, rest.starts_at = None, openings[-1].ends_at or change.now
        end([window], change.now)
        if next(rest.spans(change.now), None):
            rest.save()
        change.audit("ended early", window, kind="window")


def draft_window(change: Change, target: Model, spec: WindowSpec, earlier: Pause | None) -> Pause:
    """Not saved."""
    # Every-N counts from the anchor, which an edit must not move.
    anchor = earlier.timing.anchor if earlier else None
    timing = spec.timing(change.now, anchor)
    scope, target_id = target_of(target)
    owner = target.project_id if isinstance(target, ProjectPart) else None
    return Pause(
        kind=Pause.Kind.WINDOW,
        scope=scope,
        target_id=target_id,
        project_id=target.pk if isinstance(target, Project) else owner,
        starts_at=change.now,
        ends_at=spec.last_end(timing, change.now),
        by=change.by,
        name=spec.name,
        reason=spec.description,
        holds=spec.due == "hold",
        definition=spec.to_json(),
        timing_json=timing.to_json(),
    )


def put_window(change: Change, draft: Pause, earlier: Pause | None) -> Pause:
    terms = ("scope", "target_id", "definition")
    if earlier and all(getattr(earlier, term) == getattr(draft, term) for term in terms):
        return earlier
    end([earlier] if earlier else [], change.now)
    draft.save()
    before = earlier.definition if earlier else ""
    change.audit("changed" if before else "created", draft, before, draft.definition, kind="window")
    return draft


def remove_windows(change: Change, windows: Sequence[Pause]) -> None:
    end(windows, change.now)
    for window in windows:
        change.audit("deleted", window, kind="window")


def _in_force(change: Change, window: Pause) -> Pause:
    if found := Pause.objects.windows(change.now).filter(pk=window.pk).first():
        return found
    raise Invalid.at(message=f"The maintenance window “{window.name}” has ended or been changed.")
