from scheduling import clock
from scheduling.actions.groups import save_group
from scheduling.engine import sql
from scheduling.engine.exchange import settle_in
from scheduling.messages import Hello
from scheduling.models import Agent, AgentGroup, Process
from scheduling.specs.groups import GroupSpec
from tests.support.factories import ADMIN, HandDrivenAgent, make_process


def make_group(name="etl", **fields):
    return save_group(GroupSpec.parse({"name": name, "all_projects": True, **fields}), by=ADMIN)


def change_group(name="etl", **fields):
    group = AgentGroup.objects.get(name=name)
    return save_group(GroupSpec.parse(group.spec.dump() | fields), by=ADMIN, group=group)


class Member(HandDrivenAgent):
    """Making one again, under the same name, is a restart."""

    def __init__(self, name, group="etl", boot_id=None, timezone="UTC", users=()):
        row, _ = Agent.objects.get_or_create(
            name=name, kind="private", group=AgentGroup.objects.get(name=group)
        )
        hello = Hello(name, name, 4, boot_id or f"{name} boot", timezone, list(users))
        with sql.engine_lock():
            settle_in(row, hello, clock.now())
        Process.objects.filter(agent=row).delete()
        self.id, self.process, self.held = row.pk, make_process("agent", row.pk), {}

    def takes(self):
        """The names of what it claims, which it then finishes."""
        names = [assignment.job or assignment.operation for assignment in self.claim()]
        self.finish()
        return names
