"""Which pauses reach a job or a run."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Protocol

from django.db.models import Q

from scheduling.engine import sql
from scheduling.models import Definition, Pause, Scope

Target = tuple[str, int]


class Pausable(Protocol):
    @property
    def project_id(self) -> int: ...
    @property
    def operation_id(self) -> int: ...
    @property
    def schedule_id(self) -> int | None: ...
    @property
    def job_id(self) -> int | None: ...


def targets_of(work: Pausable) -> list[Target]:
    """Widest first."""
    scopes = (Scope.PROJECT, Scope.OPERATION, Scope.SCHEDULE, Scope.JOB)
    ids = (work.project_id, work.operation_id, work.schedule_id, work.job_id)
    return [(scope, pk) for scope, pk in zip(scopes, ids, strict=True) if pk is not None]


def on(targets: Iterable[Target]) -> Q:
    ids: dict[str, set[int]] = defaultdict(set)
    for scope, pk in targets:
        ids[scope].add(pk)
    matches = [Q(scope=scope, target_id__in=sql.each(pks)) for scope, pks in ids.items()]
    return Q(*matches, _connector=Q.OR) if matches else Q(pk__in=[])


def own_pauses(definitions: Iterable[Definition], now: datetime) -> dict[Target, Pause]:
    """The toggles that are off among these, by scope and id."""
    found = Pause.objects.active(now).filter(on((each.scope, each.pk) for each in definitions))
    return {(pause.scope, pause.target_id): pause for pause in found}


class Pauses:
    """The pauses over some span, read in one query.

    What holds a job now, widest first, is `Pauses([job.in_force], now, now).of(job.in_force)`.
    """

    def __init__(self, work: Collection[Pausable], start: datetime, end: datetime) -> None:
        self._by_target: dict[Target, list[Pause]] = defaultdict(list)
        found = Pause.objects.during(start, end)
        # Pauses are few, as a rule: naming the targets pays only for a handful of them.
        if len(work) <= 100:
            found = found.filter(on(target for item in work for target in targets_of(item)))
        for pause in found:
            self._by_target[pause.scope, pause.target_id].append(pause)

    def of(self, work: Pausable) -> list[Pause]:
        if not self._by_target:
            return []
        return [pause for target in targets_of(work) for pause in self._by_target.get(target, ())]

    def spans(self) -> set[tuple[int, datetime | None]]:
        return {(p.pk, p.ends_at) for pauses in self._by_target.values() for p in pauses}
