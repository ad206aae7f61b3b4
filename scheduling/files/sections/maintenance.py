"""The maintenance windows of a project and of its parts."""

from datetime import datetime
from typing import Any, Self

from pydantic import model_validator

from scheduling import clock
from scheduling.actions.change import Change
from scheduling.actions.maintenance import draft_window, put_window, remove_windows
from scheduling.actions.references import References
from scheduling.engine import sql
from scheduling.files.problems import named_specs
from scheduling.files.sections.base import Section
from scheduling.models import Pause, Project
from scheduling.shapes import Invalid, Name, blame
from scheduling.specs.pauses import WindowSpec

_PARTS = ("operation", "schedule", "job")


class Entry(WindowSpec):
    operation: Name | None = None
    schedule: Name | None = None
    job: Name | None = None

    @model_validator(mode="after")
    def _names_one_part(self) -> Self:
        if len(self.parts) > 1:
            raise blame([*self.parts][1], message="A window covers one operation, schedule or job.")
        return self

    @property
    def parts(self) -> dict[str, str]:
        return {part: name for part in _PARTS if (name := getattr(self, part))}


class Maintenance(Section[dict[str, Entry]]):
    key = "maintenance"

    def read(self, data: object) -> dict[str, Entry]:
        return {entry.name: entry for entry in named_specs(Entry, data)}

    def disturbs(self, project: Project, wish: dict[str, Entry]) -> bool:
        if not (project.pk and wish):
            return False
        saved = self.read(self.export(project, clock.now()))
        return any(entry != saved.get(name) for name, entry in wish.items())

    def pruning_disturbs(self, project: Project, wish: dict[str, Entry]) -> bool:
        return bool(_windows(project, clock.now()).keys() - wish.keys())

    def apply(self, change: Change, project: Project, wish: dict[str, Entry]) -> None:
        if not wish:
            return
        saved = _windows(project, change.now)
        rows = {part: References(getattr(project, f"{part}s").all()) for part in _PARTS}
        for name, entry in wish.items():
            with Invalid.under(self.key, name):
                parts = [rows[part].get(given, part) for part, given in entry.parts.items()]
                spec, earlier = WindowSpec.take(entry), saved.get(name)
                draft = draft_window(change, parts[0] if parts else project, spec, earlier)
            if draft.ends_at is None or draft.ends_at > change.now:
                put_window(change, draft, earlier)
            elif earlier:  # a window that is over may stay in the file
                remove_windows(change, [earlier])

    def prune(self, change: Change, project: Project, wish: dict[str, Entry]) -> None:
        saved = _windows(project, change.now)
        remove_windows(change, [window for name, window in saved.items() if name not in wish])

    def export(self, project: Project, now: datetime) -> dict[str, Any]:
        windows = _windows(project, now)
        covers: dict[tuple[str, int], dict[str, str]] = {(project.scope, project.pk): {}}
        for part in {window.scope for window in windows.values()} & set(_PARTS):
            ids = sql.each([window.target_id for window in windows.values()])
            named = getattr(project, f"{part}s").filter(pk__in=ids).values_list("pk", "name")
            covers |= {(part, pk): {part: name} for pk, name in named}
        bodies = [
            covers[window.scope, window.target_id] | window.spec.dump()
            for _, window in sorted(windows.items())
            if (window.scope, window.target_id) in covers
        ]
        return {body.pop("name"): body for body in bodies}


def _windows(project: Project, now: datetime) -> dict[str, Pause]:
    return {each.name: each for each in Pause.objects.windows(now).filter(project_id=project.pk)}
