"""Unattended work must never wait for a person: no change may leave a job unable to start."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import Q, QuerySet, Subquery

from scheduling.actions.chains import require_sound_chains
from scheduling.actions.deployment import Touched
from scheduling.actions.nesting import faults_in_nesting
from scheduling.actions.trial import Shelves, Trial, demands_of
from scheduling.engine import sql
from scheduling.engine.holdings import read_holdings
from scheduling.models import Deployment, Job, Operation
from scheduling.shapes import Invalid, Problem, stored
from scheduling.specs import OperationSpec

_MOST_PROBLEMS = 20


def parents_in(*project_ids: int) -> QuerySet[Operation]:
    """May hold a few too many."""
    return Operation.objects.filter(project__in=project_ids, definition__contains='"operation"')


def require_sound(touched: Touched) -> None:
    """Call it once the change has been deployed where that is automatic."""
    if not (touched.operations or touched.jobs or touched.values):
        return
    changed = Operation.objects.filter(pk__in=sql.each(touched.operations))
    projects = touched.values | set(changed.values_list("project", flat=True).distinct())
    moved = Job.objects.filter(pk__in=sql.each(touched.jobs)).values_list("project", flat=True)
    parents = list(parents_in(*projects))
    for project_id in {parent.project_id for parent in parents}:
        _require_nesting([parent for parent in parents if parent.project_id == project_id])
    require_sound_chains(projects | set(moved.distinct()), touched)
    reached = Job.objects.filter(
        Q(pk__in=sql.each(touched.jobs))
        | Q(operation__in=sql.each(touched.operations | {parent.pk for parent in parents}))
        | Q(project__in=sql.each(touched.values))
    )
    if problems := list(islice(_faults_of_jobs(reached, touched), _MOST_PROBLEMS)):
        raise Invalid(*problems)


def _require_nesting(parents: list[Operation]) -> None:
    named = sql.each({name for parent in parents for name in parent.spec.children})
    children = Operation.objects.filter(project=parents[0].project_id, name__in=named)
    specs = {operation.name: operation.spec for operation in (*parents, *children)}
    if problems := list(islice(faults_in_nesting(specs), _MOST_PROBLEMS)):
        raise Invalid(*problems)


def _faults_of_jobs(jobs: QuerySet[Job], touched: Touched) -> Iterator[Problem]:
    rows = list(
        jobs.values_list(
            *("pk", "name", "project", "environment", "environment__name"),
            *("operation__definition", "definition"),
            *(
                Subquery(Deployment.of_job().values("revision__definition")),
                "plan__request",
                "operation",
            ),
        )
    )
    holdings = read_holdings({(row[2], row[3]) for row in rows}) if rows else {}
    shelves, sound = Shelves(), set()
    for pk, name, project, environment, where, saved, asked, pinned, planned, operation in rows:
        held, faults = holdings[project, environment], []
        case = project, environment, demands_of(stored(OperationSpec, saved)), asked
        if case not in sound:
            faults = list(Trial(held, shelves, project, None).faults(saved, asked, operation))
        if not faults:
            sound.add(case)
        if faults and pk in touched.jobs:
            yield from (fault.under("jobs", name) for fault in faults)
            continue
        is_same = (pinned, planned) == (saved, asked) and '"operation"' not in saved
        if not faults and pinned and planned and not is_same:
            trial = Trial(held, shelves, project, environment)
            faults = list(trial.faults(pinned, planned, operation))
        for fault in faults:
            yield Problem((), f"The job “{name}” could not start in {where}. {fault}")
