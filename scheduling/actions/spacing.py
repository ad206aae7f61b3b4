"""Compares the times of an operation's jobs in an environment, as they are saved."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from django.db.models import Count, Q, QuerySet

from scheduling import clock
from scheduling.actions.deployment import Touched
from scheduling.engine import sql
from scheduling.engine.places import Place, Places
from scheduling.engine.replan import Terms
from scheduling.models import Job, Operation, Organisation, Project, Scope
from scheduling.recurrence import Timing, first_breach, first_coincidence
from scheduling.shapes import Invalid
from scheduling.specs import OperationSpec

G = TypeVar("G")

_GROUPS_BETWEEN_QUERIES = 50
# A cheap sieve: a spec's JSON holds this key wherever a rule is set.
RULE_KEY = '"spacing":'
_MAY_HAVE_A_RULE = Q(definition__contains=RULE_KEY) | Q(project__definition__contains=RULE_KEY)


def enforce_spacing(touched: Touched, now: datetime, audited: Sequence[Mapping[str, Any]]) -> None:
    """Raises `Invalid` if the change leaves an operation's rule broken."""
    # Jobs and schedules that were saved unchanged are touched too, and need no second look.
    changed = {(entry["target_kind"], entry["target_id"]) for entry in audited}
    touched = replace(
        touched,
        jobs={pk for pk in touched.jobs if (Scope.JOB, pk) in changed},
        schedules={pk for pk in touched.schedules if (Scope.SCHEDULE, pk) in changed},
    )
    if (jobs := touched.jobs_reached()) is None:
        return
    reached = sql.each(set(jobs.values_list("operation", flat=True)))  # see `coincidences`
    ruled = Operation.objects.filter(_MAY_HAVE_A_RULE, pk__in=reached)
    groups = _groups(ruled)
    require_spaced(((each.project, each.spec, where, own) for each, where, own in groups), now)


def require_spaced(
    groups: Iterable[tuple[Project, OperationSpec, str, dict[str, Timing]]], now: datetime
) -> None:
    """Each group is an operation in the named environment, with its jobs' timings by name."""
    sound = set()
    for project, operation, environment, timings in _keeping_session(groups):
        rule = operation.spacing or project.spec.spacing
        # Many operations often share one schedule and their project's rule.
        case = rule, *map(id, timings.values())
        if rule and case not in sound and (breach := first_breach(rule, timings, now)):
            message = f"This would break the spacing of “{operation.name}” in {environment}."
            raise Invalid.at(message=f"{message} {breach.sentence}")
        sound.add(case)


def coincidences(operations: QuerySet[Operation], now: datetime) -> list[str]:
    """A warning for each of these `forbid` operations that has two jobs due at one instant."""
    # No joins: until PostgreSQL has statistics of new jobs, it reads them all for each operation.
    jobs = Job.objects.filter(operation__in=sql.each(operations.values_list("pk", flat=True)))
    crowds = jobs.values("operation", "environment").annotate(size=Count("pk")).filter(size__gt=1)
    crowded = sql.each(crowds.values_list("operation", flat=True))
    warnings, groups = [], _groups(Operation.objects.filter(pk__in=crowded))
    for operation, environment, timings in _keeping_session(groups):
        if operation.spec.overlap == "forbid" and (found := first_coincidence(timings, now)):
            warnings.append(
                f"{found.sentence} “{operation}” never runs twice at once in {environment},"
                " so one of them will wait or be skipped."
            )
    return warnings


def _keeping_session(groups: Iterable[G]) -> Iterator[G]:
    """PostgreSQL ends a transaction that falls silent, and many comparisons take seconds."""
    for number, group in enumerate(groups, 1):
        if number % _GROUPS_BETWEEN_QUERIES == 0:
            clock.now()
        yield group


def _groups(operations: QuerySet[Operation]) -> Iterator[tuple[Operation, str, dict[str, Timing]]]:
    """Each operation and environment, with its jobs' timings by name."""
    by_id = {operation.pk: operation for operation in operations.select_related("project")}
    if not by_id:
        return
    jobs = Job.objects.filter(
        operation__in=sql.each(by_id), problem="", schedule__isnull=False
    ).order_by("pk")
    override = Organisation.get().timezone
    timings: dict[tuple[int | None, str], Timing] = {}
    groups: dict[tuple[int, str], dict[str, Timing]] = defaultdict(dict)
    places = Places()
    for job in jobs.select_related("schedule__calendar", "environment"):
        asked = by_id[job.operation_id].spec.column()
        place = places.choose(job.definition, asked, Place(job.environment.agent_group_id))
        key = job.schedule_id, places.zone(place)
        if key not in timings:
            timings[key], _ = Terms.of_schedule(job.schedule).timing(override, key[1])
        groups[job.operation_id, job.environment.name][job.name] = timings[key]
    for (operation_id, environment), group in groups.items():
        yield by_id[operation_id], environment, group
