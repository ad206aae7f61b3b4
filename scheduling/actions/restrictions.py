"""Environments that keep deploying, or their values, for some people."""

from collections.abc import Sequence

from django.db.models import Q

from scheduling.actions.actor import Actor, Denied
from scheduling.engine import sql
from scheduling.models import Deployment, Environment, Job, Project, ProjectValue, Restriction

Deed = Restriction.Deed


def require_deployer(by: Actor, environment: Environment) -> None:
    if environment.pk in by.barred_from(Deed.DEPLOY):
        raise _denied(Deed.DEPLOY, environment.name)


def require_nothing_deployed_changed(
    by: Actor,
    *,
    jobs: Sequence[int] = (),
    operations: Sequence[int] = (),
    calendars: Sequence[int] = (),
) -> None:
    """Deleting a job or an operation, and changing a calendar, take effect with no deployment."""
    barred = by.barred_from(Deed.DEPLOY)
    if not barred:
        return
    concerned = Q(pk__in=sql.each(jobs), plan__isnull=False)
    concerned |= Q(plan__calendar__in=sql.each(calendars))
    for rows in (
        Job.objects.filter(concerned),
        Deployment.objects.filter(operation__in=sql.each(operations)),
    ):
        if hit := rows.filter(environment__in=barred).values_list("environment", flat=True).first():
            raise _denied(Deed.DEPLOY, barred[hit], "This would change what runs there.")


def require_keeper_of(by: Actor, project: Project, values: Sequence[ProjectValue]) -> None:
    """A value for every environment reaches each that runs the project and has none of its own."""
    barred = by.barred_from(Deed.VALUES) if values else {}
    if not barred:
        return
    pins = Deployment.objects.filter(operation__project=project, operation__deleted_at=None)
    running = set(pins.filter(environment__in=barred).values_list("environment", flat=True))
    own = set(project.stored_values.values_list("kind", "name", "environment"))
    for value in values:
        if value.environment_id in barred:
            raise _denied(Deed.VALUES, barred[value.environment_id])
        for pk in running if value.environment_id is None else ():
            if (value.kind, value.name, pk) not in own:
                why = f"“{value.name}” is for every environment, and so reaches it."
                raise _denied(Deed.VALUES, barred[pk], why)


def _denied(deed: Deed, environment: str, why: str = "") -> Denied:
    return Denied(f"You are not among those who may {deed.label} {environment}. {why}".strip())
