"""Deploying, promoting and rolling back, where deployment is by hand.

`seen` is the fingerprint of the proposal that the person has read. Each action returns what it
changed, and makes no release if that is nothing.
"""

import json
from collections.abc import Collection
from typing import NamedTuple

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.connection_uses import require_plans_connected
from scheduling.actions.deployment import pin, undeploy
from scheduling.actions.release_checks import require_spaced_in_force
from scheduling.actions.restrictions import require_deployer
from scheduling.engine import sql
from scheduling.engine.replan import record_overdue, replan
from scheduling.models import Calendar, Environment, Project, Release, Revision, Role
from scheduling.releases.contents import Contents
from scheduling.releases.proposals import (
    Proposal,
    earlier_release,
    releases_of,
    return_to,
    undeployed,
)
from scheduling.releases.setups import TermsOf
from scheduling.shapes import Invalid


class Outcome(NamedTuple):
    changed: Proposal
    release: Release | None
    fingerprint: str


def deploy(
    project: Project,
    environment: Environment,
    *,
    by: Actor,
    source: Environment | None = None,
    operation_ids: Collection[int] | None = None,
    seen: str | None = None,
) -> Outcome:
    """All operations or the chosen ones, with their jobs. With `source`, at its revisions."""
    with changing(by, role=Role.EDITOR, within=project) as change:
        whole = undeployed(change.current(project), _by_hand(change, environment), source)
        fingerprint = _require_unchanged(whole, seen)
        if source:
            _require_deployed(project, operation_ids or (), source)
        proposal = whole.only(operation_ids)
        action, origin = ("promoted", f" from {source}") if source else ("deployed", "")
        summary = f"{action.capitalize()} {proposal.describe()}{origin}"
        return Outcome(proposal, _release(change, proposal, action, summary), fingerprint)


def roll_back(
    project: Project,
    environment: Environment,
    *,
    by: Actor,
    number: int | None = None,
    seen: str | None = None,
) -> Outcome:
    """To release `number`, or to the one before. What is saved stays, as undeployed changes."""
    with changing(by, role=Role.EDITOR, within=project) as change:
        target = earlier_release(change.current(project), _by_hand(change, environment), number)
        proposal = return_to(target)
        fingerprint = _require_unchanged(proposal, seen)
        summary = f"Rolled back {proposal.describe()} to release {target.number}"
        release = _release(change, proposal, "rolled back", summary, restores=target)
        return Outcome(proposal, release, fingerprint)


def keep_as_releases(change: Change, environment: Environment) -> None:
    """Records what each project runs there, so that the next deployment can be rolled back."""
    numbers = dict(environment.releases.order_by("number").values_list("project", "number"))
    summary = "What ran when deployment by hand began"
    sql.save(
        [
            _following(change, project_id, environment, numbers.get(project_id), summary, contents)
            for project_id, contents in Contents.by_project(environment).items()
        ]
    )


def _by_hand(change: Change, environment: Environment) -> Environment:
    environment = change.current(environment)
    require_deployer(change.actor, environment)
    if environment.deploys_on_save:
        raise Invalid.at(message=f"{environment} deploys on save, so it runs what is saved.")
    return environment


def _require_unchanged(proposal: Proposal, seen: str | None) -> str:
    if seen not in (None, fingerprint := proposal.fingerprint):
        message = "The changes are no longer those that you saw, so nothing was done."
        raise Invalid.at(message=f"{message} Review them again.")
    return fingerprint


def _require_deployed(project: Project, ids: Collection[int], source: Environment) -> None:
    chosen = project.operations.filter(pk__in=sql.each(ids))
    if absent := chosen.exclude(deployments__environment=source).first():
        raise Invalid.at(message=f"“{absent}” is not deployed in {source}.")


def _release(
    change: Change, proposal: Proposal, action: str, summary: str, restores: Release | None = None
) -> Release | None:
    if not proposal.changes:
        return None
    project, environment = proposal.project, proposal.environment
    before = Contents.in_force(project, environment)
    _put_in_force(change, proposal)
    require_plans_connected(project.jobs.filter(environment=environment))
    require_spaced_in_force(proposal, change.now)
    after = Contents.in_force(project, environment)
    latest = releases_of(project, environment).values_list("number", flat=True).first()
    release = _following(change, project.pk, environment, latest, summary, after)
    if restores:
        release.previous_number = restores.previous_number
    release.save()
    sides = _audited(proposal, before), _audited(proposal, after)
    change.audit(action, release, *sides, name=str(release))
    return release


def _put_in_force(change: Change, proposal: Proposal) -> None:
    environment, jobs, now = proposal.environment, proposal.jobs, change.now
    if unreadable := next((job for job, _, after in jobs if after and not after.recurrence), None):
        raise Invalid.at(message=f"The schedule of the job “{unreadable}” cannot be read.")
    # Times that have come belong to the revisions and plans that were in force.
    record_overdue(proposal.project.jobs.filter(environment=environment), now)
    undeploy([job.pk for job, _, after in jobs if after is None], now)
    pin({each.operation.pk: each.after for each in proposal.revised}, environment)
    terms_of = TermsOf(Calendar.with_deleted.filter(project=proposal.project).in_bulk())
    replan({job.pk: (terms_of(after), after.request) for job, _, after in jobs if after}, now)
    # Environments that deploy on save have all of this already, so nothing changes there.
    change.touched.operations.update(each.operation.pk for each in proposal.changes)
    change.touched.jobs.update(each.job.pk for each in jobs)
    # A revision in force may call a child that its operation, as saved, no longer does.
    pins = environment.deployments.filter(operation__project=proposal.project)
    callers = pins.filter(revision__definition__contains='"operation"')
    change.touched.operations.update(callers.values_list("operation", flat=True))


def _following(
    change: Change,
    project_id: int,
    environment: Environment,
    latest: int | None,
    summary: str,
    contents: Contents,
) -> Release:
    return Release(
        project_id=project_id,
        environment=environment,
        number=(latest or 0) + 1,
        previous_number=latest,
        summary=summary,
        contents=contents.to_json(),
        created_at=change.now,
        created_by=change.by,
    )


def _audited(proposal: Proposal, contents: Contents) -> str:
    """The revisions' numbers and the plans' ids of what changes, by name."""
    operations = [each.operation for each in proposal.revised]
    ids = [pk for each in operations if (pk := contents.revisions.get(each.pk))]
    numbers = dict(Revision.objects.filter(pk__in=sql.each(ids)).values_list("operation", "number"))
    jobs = (each.job for each in proposal.jobs)
    return json.dumps(
        {
            "revisions": {each.name: numbers.get(each.pk) for each in operations},
            "plans": {job.name: contents.plans.get((job.operation_id, job.pk)) for job in jobs},
        }
    )
