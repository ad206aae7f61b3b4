from scheduling.actions.environments import save_environment
from scheduling.actions.jobs import save_job
from scheduling.actions.operations import save_operation
from scheduling.actions.releases import deploy, roll_back
from scheduling.actions.schedules import save_schedule
from scheduling.models import Job
from scheduling.releases.proposals import undeployed
from scheduling.specs import JobSpec, OperationSpec
from scheduling.specs.environment import EnvironmentSpec
from tests.support.factories import ADMIN, make_project, schedule_spec


def make_environment(name="production", deploy="manual", environment=None):
    spec = EnvironmentSpec.parse({"name": name, "deploy": deploy})
    return save_environment(spec, by=ADMIN, environment=environment)


def revise(operation, command="echo revised", **fields):
    steps = [{"name": "run", "kind": "command", "command": command}]
    spec = OperationSpec.parse({"name": operation.name, "steps": steps, **fields})
    return save_operation(operation.project, spec, by=ADMIN, operation=operation)


def retime(schedule, cron):
    save_schedule(schedule.project, schedule_spec(schedule.name, cron), by=ADMIN, schedule=schedule)


def edit_job(job, **fields):
    job = Job.objects.get(pk=job.pk)
    return save_job(job.project, JobSpec.parse(job.spec.dump() | fields), by=ADMIN, job=job)


def release(environment, **how):
    return deploy(make_project(), environment, by=ADMIN, **how).release


def go_back(environment, **how):
    return roll_back(make_project(), environment, by=ADMIN, **how).release


def waiting(environment):
    return undeployed(make_project(), environment)


def pinned(environment):
    """Revision numbers, by operation."""
    return dict(environment.deployments.values_list("operation__name", "revision__number"))
