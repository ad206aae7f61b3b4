import json

from django.db.models import F, Q

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.references import References
from scheduling.changes import Topic, announce
from scheduling.engine.arrivals import zone_of_agents
from scheduling.models import AgentGroup, Deployment, Environment, Job, Plan, Project, Run
from scheduling.models.groups import BUILT_IN_GROUP
from scheduling.shapes import Invalid
from scheduling.specs.groups import GroupSpec

_KIND = "agent group"


def save_group(spec: GroupSpec, *, by: Actor, group: AgentGroup | None = None) -> AgentGroup:
    """Creates a group, or changes `group`. A grant that is in use cannot be taken back."""
    with changing(by) as change:
        return put_group(change, _current(group) if group else AgentGroup(), spec)


def put_group(change: Change, row: AgentGroup, spec: GroupSpec) -> AgentGroup:
    if row.pk and spec.name != row.name:
        message = "A group cannot be renamed: files and deployed revisions know it by name."
        raise Invalid.at("name", message=message)
    if not row.pk and AgentGroup.objects.filter(name=spec.name).exists():
        raise Invalid.at("name", message="Another agent group has this name.")
    before = row.spec.to_json() if row.pk else ""
    known = References(Project.objects.all(), spec.projects)
    projects = [known.get(name, "projects") for name in spec.projects]
    for column in GroupSpec.model_fields.keys() - {"primary", "projects", "timezone"}:
        setattr(row, column, getattr(spec, column))
    row.save()
    row.projects.set(projects)
    members = References(row.agents.all())
    row.primary = members.get(spec.primary, "primary") if spec.primary else None
    row.timezone = zone_of_agents(row) if spec.agents_timezone else spec.timezone
    row.save(update_fields=["primary", "timezone"])
    if before != (after := row.spec.to_json()):
        change.audit("changed" if before else "created", row, before, after, kind=_KIND)
        change.touched.zones = change.touched.places = True
        announce(Topic.WORK)
    return row


def delete_group(group: AgentGroup, *, by: Actor) -> None:
    """Only a group that nothing has used can go: history keeps its links."""
    with changing(by) as change:
        group = _current(group)
        if group.name == BUILT_IN_GROUP:
            raise Invalid.at(message="The built-in agent group cannot be deleted.")
        if use := _first_use(group):
            raise Invalid.at(message=f"The agent group “{group}” is in use: {use}.")
        change.audit("deleted", group, kind=_KIND)
        group.delete()
        change.touched.places = True


def _current(group: AgentGroup) -> AgentGroup:
    if found := AgentGroup.objects.filter(pk=group.pk).first():
        return found
    raise Invalid.at(message=f"The agent group “{group}” has been deleted.")


def _first_use(group: AgentGroup) -> str:
    if agent := group.agents.first():
        return f"the agent “{agent}” is in it"
    if environment := Environment.with_deleted.filter(agent_group=group).first():
        return f"it is the group of the environment “{environment}”"
    if Plan.objects.filter(agent_group=group).exclude(job__plan=F("pk")).exists():
        return "a job ran in it, and a rollback could return there"
    named = f'"agent_group":{json.dumps(group.name, ensure_ascii=False)}'
    if job := Job.objects.filter(
        Q(plan__agent_group=group) | Q(definition__contains=named)
    ).first():
        return f"the job “{job}” of “{job.project}” runs in it"
    pins = Deployment.objects.filter(operation__deleted_at=None)
    if pin := pins.filter(revision__placement__contains=named).first():
        return f"the operation “{pin.operation}” runs in it"
    if run := Run.objects.filter(agent_group=group).first():
        return f"run {run.pk} is in its history"
    return ""
