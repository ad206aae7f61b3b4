from django.db.models import QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.changes import Topic, announce
from scheduling.engine.due import JUST_DUE
from scheduling.engine.replan import choose_zone
from scheduling.engine.rescue import AGENT_SILENT, lose
from scheduling.models import Environment, Job, Operation, Organisation, Origin, Run, RunState
from scheduling.shapes import Invalid
from scheduling.specs import RunRequest
from scheduling.specs.job import DEFAULT_ENVIRONMENT


def run_operation(
    operation: Operation,
    *,
    by: Actor,
    environment: Environment | None = None,
    request: RunRequest | None = None,
) -> Run:
    """Runs it now, switched off or not. Under `forbid` it waits for a run that is under way."""
    with changing(by, Topic.RUNS) as change:
        environment = environment or Environment.objects.get(name=DEFAULT_ENVIRONMENT)
        zone, _ = choose_zone(Organisation.get().timezone, "", environment.agent_group.timezone)
        run = Run(timezone=zone, request=(request or RunRequest()).to_json())
        return _request(change, run, change.current(operation), environment)


def run_job(job: Job, *, by: Actor) -> Run:
    """Runs it now as its schedule would, and leaves the schedule as it was."""
    with changing(by, Topic.RUNS) as change:
        job = change.current(job)
        if job.plan is None:
            raise Invalid.at(message=f"The job is not deployed in {job.environment}.")
        run = Run(job=job, plan=job.plan, timezone=job.timing.timezone, request=job.plan.request)
        return _request(change, run, job.operation, job.environment)


def cancel(run: Run, *, by: Actor) -> None:
    """Ends a waiting run at once, and tells a running one's agent to stop it."""
    with changing(by, Topic.RUNS) as change:
        this = Run.objects.filter(pk=run.pk)
        if not cancel_waiting(change, this, "cancelled it"):
            if not this.filter(state=RunState.RUNNING).update(
                stop_reason=f"Cancelled by {change.by}."
            ):
                raise Invalid.at(message=f"Run {run.pk} has already ended.")
            announce(Topic.WORK)
        change.audit("cancelled", run)


def mark_lost(run: Run, *, by: Actor) -> None:
    """Gives up on a run whose agent is silent, so that its operation can run again."""
    with changing(by, Topic.RUNS) as change:
        attempts = run.attempts.filter(finished_at=None, run__reason_code=AGENT_SILENT)
        if not attempts:
            raise Invalid.at(
                message="Only a run whose agent has gone silent can be marked as lost."
            )
        lose(attempts, "marked_lost", f"{change.by} gave it up, its agent being silent", change.now)
        change.audit("marked lost", run)


def cancel_waiting(change: Change, runs: QuerySet[Run], deed: str) -> int:
    cancelled = runs.filter(state=RunState.WAITING).update(
        state=RunState.CANCELLED,
        reason_code="cancelled",
        reason=f"Cancelled before it started: {change.by} {deed}.",
        finished_at=change.now,
        admitted=False,
        ready_at=None,
    )
    if cancelled:
        announce(Topic.RUNS)
    return cancelled


def _request(change: Change, run: Run, operation: Operation, environment: Environment) -> Run:
    deployment = operation.deployments.filter(environment=environment).first()
    if deployment is None:
        raise Invalid.at(message=f"“{operation}” is not deployed in {environment}.")
    run.project_id, run.operation, run.revision_id = (
        operation.project_id,
        operation,
        deployment.revision_id,
    )
    run.environment, run.agent_group_id = environment, environment.agent_group_id
    run.origin, run.requested_by, run.due_at = Origin.MANUAL, change.by, change.now
    vars(run).update(JUST_DUE)
    run.save()
    change.audit("started", run, after=run.request)
    return run
