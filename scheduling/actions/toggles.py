"""Switching a project, operation, schedule or job off starts a pause; switching it on ends it."""

import json
from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.admit import withdraw
from scheduling.engine.pauses import own_pauses
from scheduling.models import Definition, Pause, Run, Scope
from scheduling.models.runs import FROM_SCHEDULE
from scheduling.shapes import Description, Invalid, Spec

_PATHS_FROM_RUN = {
    Scope.PROJECT: "project",
    Scope.OPERATION: "operation",
    Scope.SCHEDULE: "plan__schedule",
    Scope.JOB: "job",
}


class _Reason(Spec):
    reason: Description


def switch_off(
    target: Definition, *, by: Actor, reason: str = "", until: datetime | None = None
) -> None:
    """What falls due is passed over. Running runs go on, and waiting ones are held."""
    reason = _Reason.parse({"reason": reason}).reason
    with changing(by) as change:
        if until is not None and until <= change.now:
            raise Invalid.at("until", message="This time has already passed.")
        pause(change, [change.current(target)], reason, until)


def switch_on(target: Definition, *, by: Actor) -> None:
    with changing(by) as change:
        resume(change, [target])


def pause(
    change: Change, targets: Sequence[Definition], reason: str = "", until: datetime | None = None
) -> None:
    """A target that is already off keeps its pause, unless the end or a given reason differs."""
    earlier = own_pauses(targets, change.now)
    same = {
        key for key, old in earlier.items() if old.ends_at == until and reason in ("", old.reason)
    }
    targets = [target for target in targets if (target.scope, target.pk) not in same]
    if not targets:
        return
    _end([old for key, old in earlier.items() if key not in same], change.now)
    facts = {"starts_at": change.now, "ends_at": until, "by": change.by, "reason": reason}
    sql.insert(Pause, [{"scope": each.scope, "target_id": each.pk, **facts} for each in targets])
    for target in targets:
        change.audit("switched off", target, after=json.dumps(facts, default=str))
    reached = Q()
    for scope, path in _PATHS_FROM_RUN.items():
        reached |= Q(**{f"{path}__in": sql.each([t.pk for t in targets if t.scope == scope])})
    automatic = Run.objects.filter(reached, admitted=True, origin__in=FROM_SCHEDULE)
    if withdraw(automatic, "paused", "Waiting: it has been switched off."):
        announce(Topic.RUNS)


def resume(change: Change, targets: Sequence[Definition]) -> None:
    pauses = own_pauses(targets, change.now)
    _end(list(pauses.values()), change.now)
    for target in targets:
        if (target.scope, target.pk) in pauses:
            change.audit("switched on", target)


def _end(pauses: Sequence[Pause], now: datetime) -> None:
    sql.update(Pause, [{"id": pause.pk, "ends_at": now} for pause in pauses])
