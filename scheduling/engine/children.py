"""Runs that a step of another run asks for."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction

from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.due import JUST_DUE, skipped
from scheduling.engine.pauses import Target, own_pauses
from scheduling.engine.places import Place, Places
from scheduling.engine.stopping import stop
from scheduling.messages import Child, ChildNews
from scheduling.models import Attempt, Deployment, Origin, Pause, Run, RunState, Scope
from scheduling.shapes import Invalid
from scheduling.specs import RunRequest
from scheduling.specs.inputs import Inputs, Source
from scheduling.specs.resolution import require_profile, sourced
from scheduling.specs.steps.operation import DEEPEST


def tend(agent_id: int, wishes: Sequence[Child], now: datetime) -> list[ChildNews]:
    """Makes each child once, stops those that are no longer wanted, and says how all stand."""
    if not wishes:
        return []
    owned = Attempt.objects.filter(agent=agent_id, pk__in=sql.each({w.attempt_id for w in wishes}))
    parents = {attempt.pk: attempt for attempt in owned.select_related("run__revision")}
    wishes = [wish for wish in wishes if wish.attempt_id in parents]
    children = Run.objects.filter(parent__in=sql.each({each.run_id for each in parents.values()}))

    def read() -> dict[tuple[int, int], Run]:
        found = children.all().only("parent_attempt_id", "parent_step", "state", "reason")
        return {(run.parent_attempt_id or 0, run.parent_step or 0): run for run in found}

    made = read()
    new = [wish for wish in wishes if (wish.attempt_id, wish.step) not in made]
    refusals = _make(new, parents, now) if new else {}
    unwanted = defaultdict(list)
    for wish in wishes:
        if wish.stop_reason and (run := made.get((wish.attempt_id, wish.step))):
            unwanted[wish.stop_reason].append(run.pk)
    for reason, ids in unwanted.items():
        with transaction.atomic():
            stop(Run.objects.filter(pk__in=ids), reason, now)
    made = read() if new or unwanted else made
    return [
        ChildNews(*key, made[key].pk, made[key].state, made[key].reason)
        if key in made
        else ChildNews(*key, None, RunState.FAILED, refusals[key])
        for key in ((wish.attempt_id, wish.step) for wish in wishes)
    ]


def _make(
    wishes: Sequence[Child], parents: dict[int, Attempt], now: datetime
) -> dict[tuple[int, int], str]:
    """Returns why not, for each that cannot be made."""
    wanted = {parents[w.attempt_id].run.revision.children.get(w.operation, 0) for w in wishes}
    pins = Deployment.objects.filter(operation__in=sql.each(wanted), operation__deleted_at=None)
    deployed = {
        (pin.operation_id, pin.environment_id): pin
        for pin in pins.select_related("revision", "operation")
    }
    pauses = own_pauses((pin.operation for pin in deployed.values()), now)
    rows, refusals, places = [], {}, Places()
    for wish in wishes:
        attempt = parents[wish.attempt_id]
        key = attempt.run.revision.children.get(wish.operation, 0), attempt.run.environment_id
        try:
            rows.append(_row(wish, attempt, deployed.get(key), pauses, places, now))
        except Invalid as error:
            refusals[wish.attempt_id, wish.step] = " ".join(str(error).split())
    with transaction.atomic():
        if sql.insert(Run, rows, or_ignore=True):
            announce(Topic.RUNS, Topic.PLANNING)
    return refusals


def _row(
    wish: Child,
    attempt: Attempt,
    pin: Deployment | None,
    pauses: dict[Target, Pause],
    places: Places,
    now: datetime,
) -> dict[str, Any]:
    parent = attempt.run
    if wish.stop_reason or attempt.finished_at:
        raise Invalid.at(message="The run was stopped before its child was made.")
    if pin is None:
        raise Invalid.at(message=f"“{wish.operation}” is not deployed in this environment.")
    lineage = [*parent.lineage.split(), str(parent.operation_id)]
    if str(pin.operation_id) in lineage:
        raise Invalid.at(message=f"“{wish.operation}” would run inside itself: that is a cycle.")
    if len(lineage) > DEEPEST:
        raise Invalid.at(message=f"Operations may be nested at most {DEEPEST} deep.")
    require_profile(pin.revision.spec, wish.profile)
    if faults := list(pin.revision.spec.faults_in_values(wish.values)):
        raise Invalid(*faults)
    inputs = Inputs(
        values=sourced(wish.values, Source.PARENT),
        business_date=parent.settled.business_date,
        type=parent.settled.type,
        window=parent.settled.window,
    )
    outcome: dict[str, Any] = {**JUST_DUE, "finished_at": None}
    # What a person asked for runs whole, as Run now does while something is switched off.
    if not parent.requested_by and (pause := pauses.get((Scope.OPERATION, pin.operation_id))):
        outcome = skipped("paused", str(pause), now)
    inherited = ("project_id", "environment_id", "plan_id", "requested_by")
    return {
        **{column: getattr(parent, column) for column in (*inherited, "timezone", "due_at")},
        "priority": parent.priority or pin.revision.priority,
        **places.choose("{}", pin.revision.placement, Place.of(parent))._asdict(),
        "operation_id": pin.operation_id,
        "revision_id": pin.revision_id,
        "origin": Origin.CHILD,
        "parent_id": parent.pk,
        "parent_attempt_id": attempt.pk,
        "parent_step": wish.step,
        "lineage": " ".join(lineage),
        "request": RunRequest(profile=wish.profile).to_json(),
        "inputs": inputs.to_json(),
        **outcome,
    }
