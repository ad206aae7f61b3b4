"""Variables, secrets and connections: at the top for every environment, or under one."""

from datetime import datetime
from typing import Any

from scheduling.actions.change import Change
from scheduling.actions.references import References
from scheduling.actions.values import Key, key_of, put_values, remove_values, stored_values
from scheduling.files.problems import Problems, mapping_of
from scheduling.files.sections.base import Section
from scheduling.files.value_entries import read_entry
from scheduling.models import Environment, Project, ValueKind
from scheduling.shapes import Invalid, suggestion
from scheduling.specs.stored_values import StoredValueSpec, VariableSpec

ENVIRONMENTS = "environments"
_KINDS = {f"{kind}s": kind for kind in ValueKind.values}

# None keeps what is stored.
Wish = dict[Key, StoredValueSpec | None]


class _Values(Section[Wish]):
    def holds(self, key: Key) -> bool:
        """Whether such a value stands in this section."""
        return _place(key)[0] == self.key

    def apply(self, change: Change, project: Project, wish: Wish) -> None:
        if not wish:
            return
        saved, environments = stored_values(project), References(Environment.objects.all())
        with Problems() as problems:
            for name in dict.fromkeys(filter(None, (key[2] for key in wish))):
                with problems.under(ENVIRONMENTS, name):
                    environments.get(name)
            for key in [key for key, spec in wish.items() if not spec and key not in saved]:
                with problems.under(*_place(key)):
                    message = "Nothing is stored under this name yet. Give it {from_env: NAME}."
                    raise Invalid.at(message=message)
        put_values(change, project, list(filter(None, wish.values())))

    def prune(self, change: Change, project: Project, wish: Wish) -> None:
        saved = stored_values(project).items()
        remove_values(
            change, project, [r for key, r in saved if self.holds(key) and key not in wish]
        )

    def export(self, project: Project, now: datetime) -> object:
        saved, tree = stored_values(project), dict[str, Any]()
        for key in sorted(filter(self.holds, saved), key=_place):
            *branches, name = _place(key)[1:]
            holder, row = tree, saved[key]
            for branch in branches:
                holder = holder.setdefault(branch, {})
            holder[name] = (
                {}
                if row.is_sealed
                else VariableSpec.model_construct(value=row.text).dump().get("value", "")
            )
        return tree


class _Shared(_Values):
    def read(self, data: object) -> Wish:
        return _entries(_KINDS[self.key], None, data)


class Variables(_Shared):
    key = "variables"


class Secrets(_Shared):
    key = "secrets"


class Connections(_Shared):
    key = "connections"


class Environments(_Values):
    key = ENVIRONMENTS

    def read(self, data: object) -> Wish:
        wish: Wish = {}
        with Problems() as problems:
            for environment, body in mapping_of(data).items():
                with problems.under(environment):
                    wish.update(_own_entries(environment, mapping_of(body)))
        return wish


def _own_entries(environment: str, body: dict[str, Any]) -> Wish:
    wish: Wish = {}
    with Problems() as problems:
        for key, entries in body.items():
            with problems.under(key):
                if key not in _KINDS:
                    raise Invalid.at(message=f"There is no such key here.{suggestion(key, _KINDS)}")
                wish.update(_entries(_KINDS[key], environment, entries))
    return wish


def _entries(kind: str, environment: str | None, data: object) -> Wish:
    wish: Wish = {}
    with Problems() as problems:
        for name, body in mapping_of(data).items():
            with problems.under(name):
                spec = read_entry(kind, name, environment, body)
                key = key_of(spec) if spec else (kind, name, environment)
                if key in wish:
                    raise Invalid.at(message=f"Another {kind} has this name.")
                wish[key] = spec
    return wish


def _place(key: Key) -> tuple[str, ...]:
    kind, name, environment = key
    return (
        (f"{kind}s", name) if environment is None else (ENVIRONMENTS, environment, f"{kind}s", name)
    )
