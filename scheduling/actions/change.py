"""The transaction in which an action happens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from django.db import models

from scheduling import clock
from scheduling.actions.actor import Actor, Place, project_id_of
from scheduling.actions.connection_uses import ask_again, require_jobs_connected
from scheduling.actions.deployment import Touched, deploy_on_save
from scheduling.actions.placing import settle_places
from scheduling.actions.queue_names import named_queues
from scheduling.actions.soundness import require_sound
from scheduling.actions.spacing import enforce_spacing
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.engine.queues import queues_for
from scheduling.models import AuditEntry, Definition, Project, Role
from scheduling.shapes import Invalid, Problem, remembering, text_of
from scheduling.specs.named import Named, free_name

D = TypeVar("D", bound=Definition)

_MANY_ENTRIES = 1_000


class Edit(NamedTuple):
    row: Any
    spec: Named
    # Columns besides the name and description. `definition` is the whole spec unless given.
    columns: dict[str, Any] = {}


class Change:
    def __init__(self, by: Actor, now: datetime) -> None:
        self.by = by.name
        self.actor = by
        self.by_administrator = by.is_administrator
        self.now = now
        self.touched = Touched()
        self.entries: list[dict[str, Any]] = []
        self._created: list[Any] = []

    def audit(
        self,
        action: str,
        target: models.Model,
        before: str = "",
        after: str = "",
        *,
        kind: str = "",
        name: str = "",
    ) -> None:
        facts, model = vars(target), target._meta.model_name
        self.entries.append(
            {
                "at": self.now,
                "actor": self.by,
                "via": self.actor.via,
                "action": action,
                "project_id": project_id_of(target),
                "operation_id": facts.get("operation_id"),
                "job_id": facts.get("job_id"),
                "target_model": model,
                "target_kind": kind or model,
                "target_id": target.pk,
                "target_name": name[:200] or getattr(target, "name", None) or str(target.pk),
                "before": before,
                "after": after,
            }
        )

    def current(self, row: D) -> D:
        """The row as it stands under the lock."""
        found = type(row).objects.filter(pk=row.pk).first()
        if found is None:
            raise Invalid.at(message=f"The {row.scope} “{row.name}” has been deleted.")
        return found

    def store(self, edits: Sequence[Edit]) -> list[Any]:
        """Writes the rows, of one kind and project, that their edits change. Returns those."""
        _require_free_names([edit for edit in edits if edit.row.name != edit.spec.name])
        changed, fields = [], set[str]()
        for row, spec, extra in edits:
            before, after = text_of(row.spec) if row.id else "", text_of(spec)
            if before != after:
                values = {"name": spec.name, "description": spec.description, "definition": after}
                values |= extra
                for name, value in values.items():
                    setattr(row, name, value)
                fields.update(values)
                changed.append((row, before, after))
        columns = [edits[0].row._meta.get_field(name).column for name in sorted(fields)]
        sql.save([row for row, _, _ in changed], columns)
        for row, before, after in changed:
            self.audit("changed" if before else "created", row, before, after)
        self._created += [row for row, before, _ in changed if not before]
        return [row for row, _, _ in changed]

    def created(self, kind: type[D], project: Project) -> list[D]:
        pk = project.pk
        return [row for row in self._created if type(row) is kind and vars(row)["project_id"] == pk]

    def remove(self, rows: Sequence[Definition]) -> None:
        for row in rows:
            self.audit("deleted", row)
            row.deleted_at = self.now
        sql.save(rows, ["deleted_at"])


@contextmanager
def changing(
    by: Actor,
    topic: Topic = Topic.DEFINITIONS,
    *,
    role: Role = Role.ADMINISTRATOR,
    within: Place = None,
    beside_engine: bool = False,
) -> Iterator[Change]:
    """Needs `role` in the project that is or holds `within`, and wherever else it audits.

    `beside_engine` lets runs start until its last step. It is for a change that leaves every saved
    job's times, pauses and runs alone, since the engine moves on past its `now`.
    """
    with remembering(), sql.edit_lock(beside_engine=beside_engine):
        by = replace(by)  # its rights as they stand under the lock
        by.require(role, within)
        if by.expects:
            by.expects.require_current()
        # Read under the lock, so that no time has been planned that is later than the change.
        change = Change(by, clock.now())
        yield change
        require_jobs_connected(change.touched)
        enforce_spacing(change.touched, change.now, change.entries)
        deploy_on_save(change.touched, change.now)
        settle_places(change.touched, change.now)
        require_sound(change.touched)
        queues = named_queues(change.touched)
        # Read afresh: the change itself may have put a project on the built-in agent.
        afterwards = replace(by) if role == Role.EDITOR else by
        for project_id in {entry["project_id"] for entry in change.entries}:
            afterwards.require(role, project_id)
        if sql.insert(AuditEntry, change.entries):
            announce(topic, Topic.PLANNING)
        if len(change.entries) > _MANY_ENTRIES:
            sql.forget_query_plans()
        if beside_engine:
            sql.catch_engine()
        queues_for(queues)
        ask_again(change.touched.connections, change.now)


def place_of(kind: type[Definition], name: str) -> tuple[str, ...]:
    """Where a definition stands in a project's file."""
    return () if kind is Project else (f"{kind.scope}s", name)


@contextmanager
def about(kind: type[Definition], name: str) -> Iterator[None]:
    """For an action on one definition: its problems are placed within it, not within a file."""
    prefix = place_of(kind, name)
    try:
        yield
    except Invalid as error:
        problems = [
            Problem(p.path[len(prefix) :], p.message) if p.path[: len(prefix)] == prefix else p
            for p in error.problems
        ]
        raise Invalid(*problems) from None


def free_names(siblings: models.QuerySet[Any], wishes: Sequence[str]) -> list[str]:
    """Each wish, numbered where it is taken."""
    taken, names = set(siblings.values_list("name", flat=True)), []
    for wish in wishes:
        names.append(free_name(wish, taken))
        taken.add(names[-1])
    return names


def _require_free_names(edits: Sequence[Edit]) -> None:
    if not edits:
        return
    kind = type(edits[0].row)
    siblings = kind.objects.filter(name__in=sql.each([edit.spec.name for edit in edits]))
    if kind is not Project:
        siblings = siblings.filter(project_id=edits[0].row.project_id)
    if taken := siblings.first():
        message = f"Another {kind.scope} has this name."
        raise Invalid.at(*place_of(kind, taken.name), "name", message=message)
