"""Environments: how each deploys, besides the project's values for it."""

from datetime import datetime
from typing import Any, NamedTuple

from scheduling.actions.change import Change
from scheduling.actions.environments import set_keys
from scheduling.actions.references import References
from scheduling.files import values
from scheduling.files.problems import Problems, mapping_of
from scheduling.files.sections.base import Section
from scheduling.models import Environment, Project
from scheduling.releases.proposals import environments_used_by
from scheduling.shapes import Invalid, suggestion
from scheduling.specs.environment import EnvironmentSpec
from scheduling.specs.groups import BUILT_IN_GROUP

_DEPLOY, _GROUP = "deploy", "agent_group"


class Wish(NamedTuple):
    # The keys that each states, by its name. Only `deploy` creates one.
    stated: dict[str, dict[str, str]]
    values: values.Values


class Environments(Section[Wish]):
    key = values.ENVIRONMENTS

    def read(self, data: object) -> Wish:
        wish = Wish({}, {})
        with Problems() as problems:
            for name, body in mapping_of(data).items():
                with problems.under(name):
                    _read_entry(name, mapping_of(body), wish)
        return wish

    def disturbs(self, project: Project, wish: Wish) -> bool:
        rows = Environment.objects.filter(name__in=wish.stated).select_related("agent_group")
        saved = {row.name: row.spec.model_dump() for row in rows}
        return any(
            stated.items() - saved.get(name, {}).items() for name, stated in wish.stated.items()
        )

    def apply(self, change: Change, project: Project, wish: Wish) -> None:
        known = References(Environment.objects.all())
        with Problems() as problems:
            for name, stated in wish.stated.items():
                with problems.under(self.key, name):
                    if _DEPLOY not in stated:
                        known.get(name)
                    if stated:
                        set_keys(change, name, stated)
        values.apply_values(change, project, wish.values)

    def prune(self, change: Change, project: Project, wish: Wish) -> None:
        """Environments stay: all projects share them."""
        values.prune_values(change, project, wish.values, self.key)

    def export(self, project: Project, now: datetime) -> object:
        tree = values.export_values(project, self.key)
        for each in Environment.objects.filter(name__in=list(tree)) | environments_used_by(project):
            if not each.is_default:
                tree[each.name] = {_DEPLOY: each.spec.deploy, **tree.get(each.name, {})}
            if each.agent_group.name != BUILT_IN_GROUP:
                tree.setdefault(each.name, {})[_GROUP] = each.agent_group.name
        return dict(sorted(tree.items()))


def _read_entry(name: str, body: dict[str, Any], wish: Wish) -> None:
    with Problems() as problems:
        with problems.under():
            own = {key: body.get(key) for key in (_DEPLOY, _GROUP)}
            spec = EnvironmentSpec.parse({"name": name, **own})
            wish.stated[spec.name] = spec.model_dump(include=set(own), exclude_unset=True)
        for key in [key for key in body if key not in (_DEPLOY, _GROUP)]:
            with problems.under(key):
                if key not in values.KINDS:
                    hint = suggestion(key, [_DEPLOY, _GROUP, *values.KINDS])
                    raise Invalid.at(message=f"There is no such key here.{hint}")
                wish.values.update(values.read_values(key, name, body[key]))
