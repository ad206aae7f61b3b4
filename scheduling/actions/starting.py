"""Runs that a person asks for. They go ahead whatever is switched off."""

from datetime import datetime

from scheduling.actions.actor import Actor, Denied
from scheduling.actions.change import Change, changing
from scheduling.actions.operators import require_no_choice_of_code
from scheduling.actions.placing import granted_place
from scheduling.changes import Topic
from scheduling.engine.due import JUST_DUE
from scheduling.engine.holdings import read_holdings
from scheduling.engine.marks import read_marks
from scheduling.engine.pauses import freezes
from scheduling.engine.places import Place, Places
from scheduling.engine.replan import choose_zone
from scheduling.models import Environment, Job, Operation, Organisation, Origin, Revision, Role, Run
from scheduling.recurrence import Calendar
from scheduling.shapes import Invalid
from scheduling.specs import RunRequest
from scheduling.specs.inputs import Inputs
from scheduling.specs.job import DEFAULT_ENVIRONMENT
from scheduling.specs.order import RunOrder
from scheduling.specs.settling import Occasion, settle


def run_operation(
    operation: Operation,
    *,
    by: Actor,
    environment: Environment | None = None,
    order: RunOrder | None = None,
) -> Run:
    """Under `forbid` it waits for a run that is under way."""
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=operation) as change:
        return start(change, draft_run(change.current(operation), environment, order, change.now))


def run_job(job: Job, *, by: Actor, order: RunOrder | None = None) -> Run:
    """Runs it now as its schedule would, but for `order`, and leaves the schedule as it was."""
    with changing(by, Topic.RUNS, role=Role.OPERATOR, within=job) as change:
        return start(change, draft_job_run(change.current(job), order, change.now))


def draft_run(
    operation: Operation, environment: Environment | None, order: RunOrder | None, now: datetime
) -> Run:
    """Not saved."""
    environment = environment or Environment.objects.get(name=DEFAULT_ENVIRONMENT)
    places, usual = Places(), Place(environment.agent_group_id)
    place = places.choose("{}", deployed_revision(operation, environment).placement, usual)
    zone, _ = choose_zone(Organisation.get().timezone, "", places.zone(place))
    run = Run(operation=operation, environment=environment, timezone=zone, request="{}")
    return _ordered(run, order, now)


def draft_job_run(job: Job, order: RunOrder | None, now: datetime) -> Run:
    """Not saved. An order's profile, or lack of one, replaces the job's."""
    if job.plan is None:
        raise Invalid.at(message=f"The job is not deployed in {job.environment}.")
    run = Run(job=job, plan=job.plan, operation=job.operation, environment=job.environment)
    run.timezone, run.request = job.timing.timezone, job.plan.request
    return _ordered(run, order, now)


def foresee(run: Run) -> Inputs:
    """What a draft would go by if it started now. Raises `Invalid` if it could not."""
    spec, request = run.revision.spec, run.asked
    if request.profile in spec.profiles and not spec.profiles[request.profile].enabled:
        raise Invalid.at("profile", message=f"The profile “{request.profile}” is disabled.")
    place = run.project_id, run.environment_id
    held = read_holdings([place])[place]
    calendar = run.plan.timing.calendar if run.plan else Calendar()
    mark = read_marks([run.operation_id]).get((run.operation_id, run.environment_id))
    occasion = Occasion(run.due_at, run.timezone, calendar, mark, held.variables, held.secrets)
    return settle(spec, request, run.settled, occasion)


def deployed_revision(operation: Operation, environment: Environment) -> Revision:
    deployment = operation.deployments.filter(environment=environment).first()
    if deployment is None:
        raise Invalid.at(message=f"“{operation}” is not deployed in {environment}.")
    return deployment.revision


def require_thaw(change: Change) -> None:
    if not change.by_administrator and (frozen := freezes(change.now)):
        raise Denied(f"Only an administrator may start a run: {frozen[0]}.")


def start(change: Change, run: Run) -> Run:
    require_thaw(change)
    require_no_choice_of_code(change.actor, run)
    foresee(run)
    vars(run).update(JUST_DUE, requested_by=change.by, **granted_place(run)._asdict())
    run.save()
    # What earlier steps handed on may hold a secret.
    inputs = Inputs.take(run.settled, done={}).to_json()
    change.audit("started", run, after=f'{{"request":{run.request},"inputs":{inputs}}}')
    return run


def _ordered(run: Run, order: RunOrder | None, now: datetime) -> Run:
    run.project_id, run.origin, run.due_at = run.operation.project_id, Origin.MANUAL, now
    run.revision = deployed_revision(run.operation, run.environment)
    if order is None:
        return run
    spec = run.revision.spec
    if faults := list(spec.faults_in_values(order.values)):
        raise Invalid(*(fault.under("values") for fault in faults))
    if order.type != "default" and not (spec.data_window or spec.children):
        raise Invalid.at("type", message=f"“{spec.name}” loads no window of data.")
    run.timezone = order.timezone or run.timezone
    run.request = RunRequest.take(run.asked, profile=order.profile).to_json()
    run.inputs = order.inputs(run.timezone).to_json()
    return run
