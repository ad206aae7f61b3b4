"""Environments: how each deploys, besides the project's values for it."""

from datetime import datetime
from typing import Any, NamedTuple, cast

from scheduling.actions.change import Change
from scheduling.actions.environments import set_deployment
from scheduling.files.problems import Problems, mapping_of
from scheduling.files.sections import values
from scheduling.files.sections.base import Section
from scheduling.models import Environment, Project
from scheduling.releases.proposals import environments_used_by
from scheduling.shapes import Invalid
from scheduling.specs.environment import EnvironmentSpec

_DEPLOY = "deploy"


class Wish(NamedTuple):
    # Of the entries that say how they deploy.
    specs: list[EnvironmentSpec]
    values: values.Wish


class Environments(Section[Wish]):
    key = values.ENVIRONMENTS
    _values = values.Environments()

    def read(self, data: object) -> Wish:
        specs, rest = [], {}
        with Problems() as problems:
            for name, body in mapping_of(data).items():
                with problems.under(name):
                    rest[name] = dict(mapping_of(body))
                    if (deploy := rest[name].pop(_DEPLOY, None)) is not None:
                        specs.append(EnvironmentSpec.parse({"name": name, _DEPLOY: deploy}))
            with problems.under():
                own_values = self._values.read(rest)
        return Wish(specs, own_values)

    def apply(self, change: Change, project: Project, wish: Wish) -> None:
        for spec in wish.specs:
            with Invalid.under(self.key, spec.name):
                set_deployment(change, spec.name, spec.deploy)
        self._values.apply(change, project, wish.values)

    def prune(self, change: Change, project: Project, wish: Wish) -> None:
        """Environments stay: all projects share them."""
        self._values.prune(change, project, wish.values)

    def export(self, project: Project, now: datetime) -> object:
        tree = cast(dict[str, Any], self._values.export(project, now))
        for each in Environment.objects.filter(name__in=tree) | environments_used_by(project):
            if not each.is_default:
                tree[each.name] = {_DEPLOY: each.spec.deploy, **tree.get(each.name, {})}
        return dict(sorted(tree.items()))
