"""Keeps schedules and steps from naming a connection that is not there."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime

from django.db.models import QuerySet

from scheduling.actions.deployment import Touched
from scheduling.engine.answers import sql_trigger
from scheduling.engine.holdings import read_holdings
from scheduling.models import Cue, Job, Operation, Project, ProjectValue, Schedule, ValueKind
from scheduling.recurrence import Recurrence, Sql
from scheduling.shapes import Invalid, suggestion
from scheduling.specs.steps.sql import SqlStep

# A cheap sieve: the JSON of a spec with a `sql` trigger or step holds this.
_SQL = '"kind":"sql"'


def connection_names(project: Project | None) -> list[str]:
    """Those that have a URL in some environment."""
    rows = ProjectValue.objects.filter(project=project, kind=ValueKind.CONNECTION)
    return sorted(set(rows.values_list("name", flat=True)))


def require_known_connection(project: Project | None, recurrence: Recurrence) -> None:
    for index, trigger in enumerate(recurrence.triggers):
        if isinstance(trigger, Sql) and trigger.connection not in connection_names(project):
            hint = suggestion(trigger.connection, connection_names(project))
            message = f"There is no connection “{trigger.connection}”.{hint}"
            raise Invalid.at("triggers", index, "connection", message=message)


def require_jobs_connected(touched: Touched) -> None:
    """A job's query is put to the connection of the job's own environment."""
    if not (touched.jobs or touched.schedules) or (jobs := touched.jobs_reached()) is None:
        return
    asking = jobs.filter(schedule__definition__contains=_SQL)
    _require_connected(asking, lambda job: _named_by(job.schedule))


def ask_again(project_ids: Collection[int], now: datetime) -> None:
    """Has the projects' queries put anew. Call it under the engine's lock."""
    if project_ids:
        Cue.objects.filter(kind=Cue.Kind.SQL, job__project__in=project_ids).update(ask_at=now)


def require_plans_connected(jobs: QuerySet[Job]) -> None:
    """An earlier release may bring back a query whose connection has gone since."""
    _require_connected(jobs.filter(plan__timing_json__contains=_SQL), _named_in_force)


def _require_connected(jobs: QuerySet[Job], needs: Callable[[Job], set[str]]) -> None:
    for job, names in _lacking(jobs, needs):
        raise Invalid.at(
            message=f"The job “{job}” runs in {job.environment}, where the connection"
            f" “{min(names)}” has no URL."
        )


def require_unused(project: Project, removed: Collection[str]) -> None:
    """Call it once the rows are gone: another environment's URL may remain, and be enough."""
    gone = set(removed) - set(connection_names(project))
    users: list[Schedule | Operation] = [
        *project.schedules.filter(definition__contains=_SQL).select_related("calendar"),
        *project.operations.filter(definition__contains=_SQL),
    ]
    for user in users:
        if names := gone & _named_by(user):
            message = f"The {user.scope} “{user}” still uses the connection “{min(names)}”."
            raise Invalid.at(message=message)
    for job, lacking in _lacking(project.jobs.all(), _used_by):
        if names := lacking & set(removed):
            message = f"The job “{job}” still uses “{min(names)}” in {job.environment}."
            raise Invalid.at(message=message)


def _lacking(
    jobs: QuerySet[Job], needs: Callable[[Job], set[str]]
) -> Iterator[tuple[Job, set[str]]]:
    rows = list(jobs.select_related("schedule__calendar", "operation", "environment", "plan"))
    holdings = read_holdings({(job.project_id, job.environment_id) for job in rows})
    for job in rows:
        if lacking := needs(job) - set(holdings[job.project_id, job.environment_id].connections):
            yield job, lacking


def _used_by(job: Job) -> set[str]:
    """Where deployment is by hand, its plan may still name one that its schedule does not."""
    return _named_by(job.schedule) | _named_by(job.operation) | _named_in_force(job)


def _named_in_force(job: Job) -> set[str]:
    trigger = sql_trigger(job.timing) if job.plan and not job.problem else None
    return {trigger.connection} if trigger else set()


def _named_by(user: Schedule | Operation | None) -> set[str]:
    if user is None:
        return set()
    if isinstance(user, Schedule):
        trigger = sql_trigger(user.spec)
        return {trigger.connection} if trigger else set()
    steps = (step for _, step in user.spec.every_step() if isinstance(step, SqlStep))
    return {name for step in steps for name in step.connections.values()}
