from scheduling.actions.values import save_value
from scheduling.models import AgentGroup, Environment
from scheduling.specs.stored_values import SPECS
from tests.support.factories import ADMIN, make_project


def store(kind, name, text, environment=None, project=None):
    spec = SPECS[kind].parse({"name": name, "value": text, "environment": environment})
    return save_value(project or make_project(), spec, by=ADMIN)


def make_environment(name):
    group = AgentGroup.objects.get()
    return Environment.objects.create(name=name, agent_group=group, deploys_on_save=True)
