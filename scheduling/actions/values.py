"""Saving and deleting variables, secrets and connections."""

import json
from collections.abc import Sequence
from contextlib import suppress

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.connection_uses import require_unused
from scheduling.actions.connections import confined_for, refuse_out_of_reach, refuse_own_database
from scheduling.actions.references import References
from scheduling.actions.restrictions import require_keeper_of
from scheduling.engine import sql
from scheduling.models import Environment, Project, ProjectValue, Role, ValueKind
from scheduling.sealing import Unreadable, seal
from scheduling.shapes import Invalid
from scheduling.specs.stored_values import ConnectionSpec, StoredValueSpec

# A value's kind, name and environment.
Key = tuple[str, str, str | None]


def save_value(
    project: Project, spec: StoredValueSpec, *, by: Actor, replace: bool = True
) -> ProjectValue:
    """Without `replace`, a value that is there already is a fault: a secret cannot be got back."""
    _require_role(by, project, spec.kind)
    if isinstance(spec, ConnectionSpec):
        with Invalid.under("value"):
            refuse_out_of_reach(spec.value, by)
            refuse_own_database(spec.value)
    with changing(by, role=Role.EDITOR, within=project) as change:
        if not replace and key_of(spec) in stored_values(project):
            where = spec.environment or "every environment"
            message = f"This {spec.kind} already has a value for {where}. Edit that one."
            raise Invalid.at("name", message=message)
        return put_values(change, change.current(project), [spec])[0]


def delete_value(value: ProjectValue, *, by: Actor) -> None:
    """Refused for a connection that is in use."""
    with changing(by, role=Role.EDITOR, within=value) as change:
        remove_values(change, value.project, list(ProjectValue.objects.filter(pk=value.pk)))


def key_of(spec: StoredValueSpec) -> Key:
    return spec.kind, spec.name, spec.environment


def stored_values(project: Project) -> dict[Key, ProjectValue]:
    rows = project.stored_values.select_related("environment")
    return {(r.kind, r.name, r.environment.name if r.environment else None): r for r in rows}


def put_values(
    change: Change, project: Project, specs: Sequence[StoredValueSpec]
) -> list[ProjectValue]:
    saved, environments = stored_values(project), References(Environment.objects.all())
    rows, changed = [], []
    for spec in specs:
        place = environments.get(spec.environment, "environment") if spec.environment else None
        new = ProjectValue(project=project, environment=place, kind=spec.kind, name=spec.name)
        rows.append(row := saved.get(key_of(spec), new))
        if row.is_sealed:  # even if it is unchanged, or the answer would confirm a guess
            _require_role(change.actor, project, spec.kind)
        # An administrator who gives the same value again vouches for it.
        vouches = change.by_administrator and not row.by_administrator
        if row is new or vouches or not _holds(row, spec.value):
            if isinstance(spec, ConnectionSpec):
                confined_for(spec.value, change.actor)
            changed.append((row, ("created", "") if row is new else ("changed", _audited(row))))
            row.text = seal(spec.value) if row.is_sealed else spec.value
            row.changed_at, row.changed_by = change.now, change.by
            row.by_administrator = change.by_administrator
    require_keeper_of(change.actor, project, [row for row, _ in changed])
    sql.save([row for row, _ in changed])
    for row, (action, before) in changed:
        change.audit(action, row, before, _audited(row), kind=row.kind, name=str(row))
    _follow(change, project, [row for row, _ in changed])
    return rows


def remove_values(change: Change, project: Project, rows: Sequence[ProjectValue]) -> None:
    require_keeper_of(change.actor, project, rows)
    for row in rows:
        _require_role(change.actor, project, row.kind)
        change.audit("deleted", row, _audited(row), kind=row.kind, name=str(row))
    ProjectValue.objects.filter(pk__in=sql.each([row.pk for row in rows])).delete()
    if connections := {row.name for row in rows if row.kind == ValueKind.CONNECTION}:
        require_unused(project, connections)
    _follow(change, project, rows)


def role_for(kind: str) -> Role:
    return Role.EDITOR if kind == ValueKind.VARIABLE else Role.OWNER


def _require_role(by: Actor, project: Project, kind: str) -> None:
    by.require(role_for(kind), project)
    by.require(Role.EDITOR, project)


def _follow(change: Change, project: Project, rows: Sequence[ProjectValue]) -> None:
    if rows:
        change.touched.values.add(project.pk)
    if any(row.kind == ValueKind.CONNECTION for row in rows):
        change.touched.connections.add(project.pk)


def _holds(row: ProjectValue, text: str) -> bool:
    with suppress(Unreadable):
        return row.reveal() == text
    return False


def _audited(row: ProjectValue) -> str:
    return "" if row.is_sealed else json.dumps({"value": row.text})
