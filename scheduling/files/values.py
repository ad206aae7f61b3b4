"""Variables, secrets and connections in a file: at its top, or under an environment."""

from typing import Any

from scheduling.actions.change import Change
from scheduling.actions.values import Key, key_of, put_values, remove_values, stored_values
from scheduling.files.problems import Problems, mapping_of
from scheduling.files.value_entries import read_entry
from scheduling.models import Project, ValueKind
from scheduling.shapes import Invalid
from scheduling.specs.stored_values import StoredValueSpec, VariableSpec

ENVIRONMENTS = "environments"
KINDS = {f"{kind}s": kind for kind in ValueKind.values}

# None keeps what is stored.
Values = dict[Key, StoredValueSpec | None]


def read_values(heading: str, environment: str | None, data: object) -> Values:
    kind, wish = KINDS[heading], Values()
    with Problems() as problems:
        for name, body in mapping_of(data).items():
            with problems.under(name):
                spec = read_entry(kind, name, environment, body)
                key = key_of(spec) if spec else (kind, name, environment)
                if key in wish:
                    raise Invalid.at(message=f"Another {kind} has this name.")
                wish[key] = spec
    return wish


def apply_values(change: Change, project: Project, wish: Values) -> None:
    if not wish:
        return
    saved = stored_values(project)
    with Problems() as problems:
        for key in [key for key, spec in wish.items() if not spec and key not in saved]:
            with problems.under(*_place(key)):
                message = "Nothing is stored under this name yet. Give it {from_env: NAME}."
                raise Invalid.at(message=message)
    put_values(change, project, list(filter(None, wish.values())))


def prune_values(change: Change, project: Project, wish: Values, section: str) -> None:
    saved = stored_values(project)
    unwanted = [key for key in saved if _place(key)[0] == section and key not in wish]
    remove_values(change, project, [saved[key] for key in unwanted])


def export_values(project: Project, section: str) -> dict[str, Any]:
    saved, tree = stored_values(project), dict[str, Any]()
    for key in sorted((key for key in saved if _place(key)[0] == section), key=_place):
        *branches, name = _place(key)[1:]
        holder, row = tree, saved[key]
        for branch in branches:
            holder = holder.setdefault(branch, {})
        if row.is_sealed:
            holder[name] = {}
        else:
            holder[name] = VariableSpec(name=name, value=row.text).dump().get("value", "")
    return tree


def _place(key: Key) -> tuple[str, ...]:
    kind, name, environment = key
    return (*(() if environment is None else (ENVIRONMENTS, environment)), f"{kind}s", name)
