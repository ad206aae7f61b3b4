"""Makes a project what its file says, all or nothing."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from django.db import transaction

from scheduling.actions import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.projects import project_to_edit, put_project
from scheduling.actions.spacing import coincidences
from scheduling.actions.versions import Outdated
from scheduling.engine import sql
from scheduling.files.diffs import Line, lines_between
from scheduling.files.project_file import ProjectFile
from scheduling.files.sections import SECTIONS
from scheduling.files.shifts import Shift, plans_in, shifts
from scheduling.files.sieve import Sieve
from scheduling.files.toggles import apply_toggles, toggles_to_move
from scheduling.models import Project, Role
from scheduling.releases.waiting import reminders
from scheduling.shapes import remembering
from scheduling.specs import ProjectSpec
from scheduling.tokens import hashed
from scheduling.warmth import no_collections


@dataclass(frozen=True)
class Effect:
    """One thing that applying did, as the audit has it."""

    action: str
    kind: str
    name: str
    before: str
    after: str

    @property
    def sides(self) -> tuple[str, str]:
        """Blank unless it is about a definition: a toggle's entry holds only the time and who."""
        return (self.before, self.after) if self.action in ("created", "changed") else ("", "")

    @property
    def lines(self) -> list[Line]:
        return lines_between(*(json.loads(side) if side else None for side in self.sides))

    def changed_keys(self) -> list[str]:
        if not (self.before and self.after):
            return []
        before, after = json.loads(self.before), json.loads(self.after)
        return [key for key in before | after if before.get(key) != after.get(key)]


@remembering()
def apply(
    file: ProjectFile,
    *,
    by: Actor,
    prune: bool = False,
    dry_run: bool = False,
    seen: str | None = None,
    warn: Callable[[str], object] | None = None,
    foresee: Callable[[list[Shift]], object] | None = None,
) -> list[Effect]:
    """A dry run does all of the work and rolls it back, so it meets the same refusals.

    With `seen`, the `fingerprint` of a dry run, it refuses to do anything else.
    """
    home = project_to_edit(file.project.name, by)
    sieve = Sieve(file)
    with no_collections(), sql.edit_lock(beside_engine=True):
        project = Project.objects.filter(name=file.project.name).first() or Project()
        wishes = sieve.wishes(project)
        is_quiet = not _disturbs(file, project, wishes, prune)
        with changing(by, role=Role.EDITOR, within=home, beside_engine=is_quiet) as change:
            old_plans = plans_in(file.project.name) if foresee else {}
            _put_project(change, file, project, prune)
            for section in SECTIONS:
                section.apply(change, project, wishes[section.key])
            if prune:
                for section in reversed(SECTIONS):
                    section.prune(change, project, file.wishes[section.key])
        if seen is not None and seen != fingerprint(_effects(change)):
            raise Outdated("The project or the file has changed since the dry run. Look again.")
        new_plans = plans_in(file.project.name) if foresee else {}
        if warn and dry_run:
            _give_warnings(project, change, warn)
        transaction.set_rollback(dry_run)
    # The scheduler need not wait for these.
    if warn and not dry_run:
        _give_warnings(project, change, warn)
    if foresee:
        foresee(shifts(old_plans, new_plans, change.now))
    return _effects(change)


def fingerprint(effects: Sequence[Effect]) -> str:
    told = [(each.action, each.kind, each.name, each.sides) for each in effects]
    return hashed(json.dumps(told))[:12]


def _give_warnings(project: Project, change: Change, warn: Callable[[str], object]) -> None:
    for warning in (*coincidences(project.operations.all(), change.now), *reminders(project)):
        warn(warning)


def _disturbs(file: ProjectFile, project: Project, wishes: dict[str, Any], prune: bool) -> bool:
    """See `Section.disturbs`."""
    pruned = SECTIONS if prune and project.pk else ()
    return (
        bool(toggles_to_move([(project, file.enabled)]))
        or any(each.disturbs(project, wishes[each.key]) for each in SECTIONS)
        or any(each.pruning_disturbs(project, file.wishes[each.key]) for each in pruned)
    )


def _put_project(change: Change, file: ProjectFile, project: Project, prune: bool) -> None:
    spec = file.project
    if project.pk and not prune:
        # A file of a few jobs must not shorten the project's history by leaving out `retention`.
        stated = {key: getattr(spec, key) for key in spec.model_fields_set}
        spec = ProjectSpec.take(project.spec, **stated)
    put_project(change, project, spec)
    apply_toggles(change, [(project, file.enabled)])


def _effects(change: Change) -> list[Effect]:
    told = itemgetter("action", "target_kind", "target_name", "before", "after")
    return [Effect(*told(entry)) for entry in change.entries]
