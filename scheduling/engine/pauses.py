"""Which pauses reach a job or a run."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import takewhile
from typing import Protocol

from django.db.models import Model, Q

from scheduling.engine import sql
from scheduling.engine.compiled import any_of
from scheduling.engine.reach import Target as Target
from scheduling.engine.reach import by_scope, jobs_in
from scheduling.models import AgentGroup, Definition, Organisation, Origin, Pause, Queue, Scope
from scheduling.models.runs import AUTOMATIC

EVERYTHING: Target = Scope.EVERYTHING, 0
# A job has no link to these: they are looked up from the pause's side.
_INDIRECT = (Scope.AGENT_GROUP, Scope.QUEUE)
_any_unended = any_of(lambda start: Pause.objects.unended(start).exclude(kind=Pause.Kind.ONE_TIME))

logger = logging.getLogger("rota.scheduler")


class Pausable(Protocol):
    @property
    def project_id(self) -> int: ...
    @property
    def operation_id(self) -> int: ...
    @property
    def schedule_id(self) -> int | None: ...
    @property
    def job_id(self) -> int | None: ...
    @property
    def environment_id(self) -> int: ...


def target_of(thing: Model) -> Target:
    """The organisation stands for everything."""
    if isinstance(thing, Definition):
        return thing.scope, thing.pk
    if isinstance(thing, Organisation):
        return EVERYTHING
    return {AgentGroup: Scope.AGENT_GROUP, Queue: Scope.QUEUE}[type(thing)], thing.pk


def targets_of(work: Pausable) -> list[Target]:
    """Widest first."""
    scopes = (Scope.ENVIRONMENT, Scope.PROJECT, Scope.OPERATION, Scope.SCHEDULE, Scope.JOB)
    ids = (work.environment_id, work.project_id, work.operation_id, work.schedule_id, work.job_id)
    return [EVERYTHING, *((s, pk) for s, pk in zip(scopes, ids, strict=True) if pk is not None)]


def on(targets: Iterable[Target]) -> Q:
    ids = by_scope(targets)
    matches = [Q(scope=scope, target_id__in=sql.each(pks)) for scope, pks in ids.items()]
    return Q(*matches, _connector=Q.OR) if matches else Q(pk__in=[])


def own_pauses(things: Iterable[Model], now: datetime) -> dict[Target, Pause]:
    """The toggles that are off among these, by scope and id."""
    found = Pause.objects.active(now).filter(on(map(target_of, things)))
    return {(pause.scope, pause.target_id): pause for pause in found}


def spans_between(pause: Pause, start: datetime, end: datetime) -> list[Pause]:
    try:
        return list(takewhile(lambda span: span.starts_at <= end, pause.spans(start)))
    except ValueError:  # one bad row must not hold up the rest
        logger.exception("The maintenance window of pause %s cannot be read", pause.pk)
        return []


def freezes(now: datetime) -> list[Pause]:
    found = Pause.objects.during(now, now).filter(on([EVERYTHING]))
    return [span for pause in found for span in spans_between(pause, now, now)]


class Pauses:
    """The pauses over some span, read in one query. A window is there once for each opening.

    What holds a job now is `Pauses([job.in_force], now, now).of(job.in_force)`. `also` names
    targets to be asked about with `on`. `unlikely` first asks, cheaply, whether there is any.
    """

    def __init__(
        self,
        work: Collection[Pausable],
        start: datetime,
        end: datetime,
        also: Iterable[Target] = (),
        unlikely: bool = False,
    ) -> None:
        self._by_target: dict[Target, list[Pause]] = defaultdict(list)
        if unlikely and not _any_unended(start):
            return
        found = Pause.objects.during(start, end).order_by("pk")
        # Pauses are few, as a rule: naming the targets pays only for a handful of them.
        if len(work) <= 100:
            named = [*also, *(target for item in work for target in targets_of(item))]
            found = found.filter(on(named) | Q(scope__in=_INDIRECT))
        for pause in found:
            spans = spans_between(pause, start, end)
            self._by_target[pause.scope, pause.target_id] += spans
            if spans and work and pause.scope in _INDIRECT:
                for pk in jobs_in(pause.scope, pause.target_id).values_list("pk", flat=True):
                    self._by_target[Scope.JOB, pk] += spans

    def of(self, work: Pausable) -> list[Pause]:
        return self.on(targets_of(work)) if self._by_target else []

    def holding(self, run: Pausable, origin: str) -> list[Pause]:
        """A person may backfill what is switched off, but not through maintenance or a freeze."""
        if origin == Origin.BACKFILL:
            return [p for p in self.of(run) if p.kind == Pause.Kind.WINDOW or p.is_freeze]
        return self.of(run) if origin in AUTOMATIC else []

    def on(self, targets: Iterable[Target]) -> list[Pause]:
        return [pause for target in targets for pause in self._by_target.get(target, ())]

    def spans(self, until: datetime) -> set[tuple[int, datetime | None]]:
        every = (pause for pauses in self._by_target.values() for pause in pauses)
        return {(pause.pk, pause.ends_at) for pause in every if pause.starts_at <= until}
