"""The variables, secrets and connections that are for every environment."""

from datetime import datetime

from scheduling.actions.change import Change
from scheduling.files.sections.base import Section
from scheduling.files.values import Values, apply_values, export_values, prune_values, read_values
from scheduling.models import Project


class _Shared(Section[Values]):
    def read(self, data: object) -> Values:
        return read_values(self.key, None, data)

    def disturbs(self, project: Project, wish: Values) -> bool:
        return False

    def apply(self, change: Change, project: Project, wish: Values) -> None:
        apply_values(change, project, wish)

    def prune(self, change: Change, project: Project, wish: Values) -> None:
        prune_values(change, project, wish, self.key)

    def export(self, project: Project, now: datetime) -> object:
        return export_values(project, self.key)


class Variables(_Shared):
    key = "variables"


class Secrets(_Shared):
    key = "secrets"


class Connections(_Shared):
    key = "connections"
