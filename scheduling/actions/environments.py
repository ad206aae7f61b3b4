from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.references import References
from scheduling.actions.releases import keep_as_releases
from scheduling.models import AgentGroup, Environment, Job, Operation, ProjectValue, Restriction
from scheduling.models.runs import LIVE_STATES
from scheduling.shapes import Invalid
from scheduling.specs.environment import EnvironmentSpec


def save_environment(
    spec: EnvironmentSpec, *, by: Actor, environment: Environment | None = None
) -> Environment:
    """Creates an environment, or changes `environment`. On save, it deploys all that waits."""
    with changing(by) as change:
        return _put(change, change.current(environment) if environment else Environment(), spec)


def set_keys(change: Change, name: str, stated: dict[str, str]) -> Environment:
    """For a file: creates the environment if there is none of this name."""
    saved = Environment.objects.filter(name=name).first()
    fields = (saved.spec.dump() if saved else {"name": name}) | stated
    return _put(change, saved or Environment(), EnvironmentSpec.parse(fields))


def delete_environment(environment: Environment, *, by: Actor) -> None:
    """Refused while it is in use. Its history stays."""
    with changing(by) as change:
        environment = change.current(environment)
        if environment.is_default:
            raise Invalid.at(message=f"The environment “{environment}” cannot be deleted.")
        if use := _first_use(environment):
            raise Invalid.at(message=f"The environment “{environment}” is in use: {use}.")
        environment.deployments.all().delete()
        change.remove([environment])


def _put(change: Change, row: Environment, spec: EnvironmentSpec) -> Environment:
    before = row.spec.model_dump_json() if row.pk else ""
    if before == (after := spec.model_dump_json()):
        return row
    change.actor.require_administrator()
    _require_allowed(row, spec)
    was_on_save = row.deploys_on_save
    row.name, row.description = spec.name, spec.description
    row.deploys_on_save = spec.deploy == "on_save"
    group = References(AgentGroup.objects.all()).get(spec.agent_group, "agent_group")
    if row.pk and row.agent_group_id != group.pk:
        change.touched.zones = change.touched.places = True
    row.agent_group = group
    row.save()
    change.audit("changed" if before else "created", row, before, after)
    if was_on_save and not row.deploys_on_save:
        keep_as_releases(change, row)
    elif row.deploys_on_save and not was_on_save:
        change.touched.operations.update(Operation.objects.values_list("pk", flat=True))
        change.touched.jobs.update(row.jobs.values_list("pk", flat=True))
    return row


def _require_allowed(row: Environment, spec: EnvironmentSpec) -> None:
    if row.is_default and spec.name != row.name:
        message = "This environment cannot be renamed: jobs that name none run in it."
        raise Invalid.at("name", message=message)
    if row.is_default and spec.deploy != "on_save":
        message = f"“{row}” always deploys on save. Add another environment to deploy by hand."
        raise Invalid.at("deploy", message=message)
    restricted = Restriction.objects.filter(environment=row.pk, deed=Restriction.Deed.DEPLOY)
    if spec.deploy == "on_save" and restricted.exists():
        message = "It restricts who deploys, and on save every editor would. Lift that first."
        raise Invalid.at("deploy", message=message)
    if spec.name != row.name and Environment.objects.filter(name=spec.name).exists():
        raise Invalid.at("name", message="Another environment has this name.")


def _first_use(environment: Environment) -> str:
    if job := Job.objects.filter(environment=environment).first():
        return f"the job “{job}” of “{job.project}” runs in it"
    values = ProjectValue.objects.filter(environment=environment, project__deleted_at=None)
    if value := values.first():
        return f"“{value.project}” has the {value.kind} “{value.name}” for it"
    if run := environment.runs.filter(state__in=LIVE_STATES).first():
        return f"run {run.pk} has not ended"
    return ""
