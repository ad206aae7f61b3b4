"""Switching something off starts a pause; switching it on ends it.

Besides definitions, that may be a queue, an agent group, or the organisation: a freeze.
"""

import json
from collections.abc import Sequence
from datetime import datetime

from django.db.models import Model, QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.runs import cancel_waiting
from scheduling.actions.times_ahead import require_ahead
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.openings import hold_admitted
from scheduling.engine.pauses import EVERYTHING, own_pauses, target_of
from scheduling.engine.reach import runs_in
from scheduling.models import Definition, Pause, Role, Run, RunState
from scheduling.specs.pauses import PauseWish


def switch_off(
    target: Model,
    *,
    by: Actor,
    reason: str = "",
    until: datetime | None = None,
    hold: bool = False,
    cancel: bool = False,
) -> int:
    """Running runs go on. Waiting ones are held, or with `cancel` ended: returns how many."""
    reason = PauseWish.parse({"reason": reason}).reason
    with changing(by, role=Role.OPERATOR, within=target) as change:
        if until:
            require_ahead("until", until, change.now)
        pause(change, [current(change, target)], reason, until, hold=hold)
        return cancel_waiting(change, unstarted_in(target), "paused it") if cancel else 0


def unstarted_in(target: Model) -> QuerySet[Run]:
    """A child is left out: it belongs to a run that goes on."""
    return runs_in([target_of(target)]).filter(state=RunState.WAITING, parent=None, started_at=None)


def switch_on(target: Model, *, by: Actor) -> None:
    with changing(by, role=Role.OPERATOR, within=target) as change:
        resume(change, [target])


def pause(
    change: Change,
    targets: Sequence[Model],
    reason: str = "",
    until: datetime | None = None,
    *,
    hold: bool | None = None,
) -> None:
    """A target that is already off keeps its pause, unless the end or what is given differs."""
    earlier = own_pauses(targets, change.now)
    same = {
        key
        for key, old in earlier.items()
        if old.ends_at == until and hold in (None, old.holds) and reason in ("", old.reason)
    }
    new = {key: target for target in targets if (key := target_of(target)) not in same}
    if not new:
        return
    end([old for key, old in earlier.items() if key not in same], change.now)
    facts = {
        "starts_at": change.now,
        "ends_at": until,
        "by": change.by,
        "reason": reason,
        "holds": bool(hold),
    }
    sql.insert(Pause, [{"scope": scope, "target_id": pk, **facts} for scope, pk in new])
    for target in new.values():
        change.audit("switched off", target, after=json.dumps(facts, default=str))
    hold_admitted(new)
    if EVERYTHING in new:
        announce(Topic.HEALTH)  # the banner


def resume(change: Change, targets: Sequence[Model]) -> None:
    pauses = own_pauses(targets, change.now)
    end(list(pauses.values()), change.now)
    for target in targets:
        if target_of(target) in pauses:
            change.audit("switched on", target)
    if EVERYTHING in pauses:
        announce(Topic.HEALTH)


def end(pauses: Sequence[Pause], now: datetime) -> None:
    sql.update(Pause, [{"id": pause.pk, "ends_at": now} for pause in pauses])


def current(change: Change, target: Model) -> Model:
    return change.current(target) if isinstance(target, Definition) else target
