from collections.abc import Sequence

from django.contrib.auth.models import Group

from scheduling.actions.references import References
from scheduling.models import Channel, Project, User
from scheduling.shapes import Invalid, suggestion
from scheduling.specs.alerts import AlertRule


class AlertTargets:
    """Checks the names in rules. It asks the database once for each kind that is named."""

    def __init__(self, project: Project) -> None:
        self._channels = Channel.objects.granted_to(project).values_list("name", flat=True)
        self._users = User.objects.values_list("username", flat=True)
        self._groups = References(Group.objects.all())

    def require(self, rules: Sequence[AlertRule]) -> None:
        for index, rule in enumerate(rules):
            for name in rule.channels:
                if name not in self._channels:
                    hint = suggestion(name, self._channels)
                    message = f"No channel “{name}” has been granted to this project.{hint}"
                    raise Invalid.at("alerts", index, "channels", message=message)
            for name in rule.task.users if rule.task else ():
                if name not in self._users:
                    message = f"There is no user “{name}”.{suggestion(name, self._users)}"
                    raise Invalid.at("alerts", index, "task", "users", message=message)
            for name in rule.task.groups if rule.task else ():
                self._groups.get(name, "alerts", index, "task", "groups")
