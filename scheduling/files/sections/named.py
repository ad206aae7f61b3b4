"""A section of definitions by name. It knows none of their fields: those are the spec's."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import datetime
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from django.db.models import QuerySet

from scheduling.actions.change import Change
from scheduling.engine import sql
from scheduling.files.problems import Problems, mapping_of
from scheduling.files.sections.base import Section
from scheduling.files.toggles import ENABLED, apply_toggles, export_toggles, read_toggle
from scheduling.models import Project
from scheduling.models.projects import ProjectPart
from scheduling.shapes import Invalid, suggestion
from scheduling.specs.named import Named

P = TypeVar("P", bound=ProjectPart)
S = TypeVar("S", bound=Named)


class Entry(NamedTuple):
    spec: Any
    enabled: bool | None


class NamedSection(Section[dict[str, Entry]], Generic[P, S]):
    model: type[P]
    spec: type[S]
    # What a row's `spec` reads.
    links: ClassVar[tuple[str, ...]] = ()
    has_toggle: ClassVar[bool] = True

    @abstractmethod
    def put(self, change: Change, project: Project, wishes: Sequence[tuple[P, S]]) -> None: ...

    @abstractmethod
    def remove(self, change: Change, rows: QuerySet[P]) -> None: ...

    def read(self, data: object) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        with Problems() as problems:
            for name, body in mapping_of(data).items():
                with problems.under(name):
                    entry = self._entry(name, mapping_of(body))
                    if entries.setdefault(entry.spec.name, entry) is not entry:
                        raise Invalid.at(message=f"Another {self.model.scope} has this name.")
        return entries

    def news(self, project: Project, wish: dict[str, Entry]) -> dict[str, Entry]:
        rows = self._rows(project).filter(name__in=sql.each(wish)) if wish else ()
        same = {row.name for row in rows if self.is_saved(wish[row.name].spec, row.spec)}
        return {
            name: entry
            for name, entry in wish.items()
            if name not in same or entry.enabled is not None
        }

    def is_saved(self, spec: S, saved: Any) -> bool:
        return bool(spec.to_json() == saved.to_json())

    def apply(self, change: Change, project: Project, wish: dict[str, Entry]) -> None:
        if not wish:
            return
        saved = {row.name: row for row in self._rows(project).filter(name__in=sql.each(wish))}
        pairs = [(saved.get(name) or self.model(project=project), wish[name]) for name in wish]
        self.put(change, project, [(row, entry.spec) for row, entry in pairs])
        apply_toggles(change, [(row, entry.enabled) for row, entry in pairs])

    def prune(self, change: Change, project: Project, wish: dict[str, Entry]) -> None:
        names = self._rows(project).values_list("pk", "name")
        if unwanted := [pk for pk, name in names if name not in wish]:
            self.remove(change, self.model.objects.filter(pk__in=sql.each(unwanted)))

    def export(self, project: Project, now: datetime) -> dict[str, Any]:
        # Sorted here, since the two databases order text differently.
        rows = sorted(self._rows(project), key=lambda row: row.name)
        bodies = [row.spec.dump() for row in rows]
        toggles = export_toggles(rows, now)
        return {body.pop("name"): body | off for body, off in zip(bodies, toggles, strict=True)}

    def _rows(self, project: Project) -> QuerySet[P]:
        rows = self.model.objects.filter(project=project)
        return rows.select_related(*self.links) if self.links else rows

    def _entry(self, name: str, body: dict[str, Any]) -> Entry:
        fields, enabled = body | {"name": name}, None
        with Problems() as problems:
            with problems.under():
                if body.get("name") not in (None, name):
                    raise Invalid.at("name", message="The entry's key is its name.")
                if self.has_toggle:
                    fields.pop(ENABLED, None)
                    enabled = read_toggle(body)
                    self._refuse_misspelt_toggle(fields)
            with problems.under():
                spec = self.spec.parse(fields)
        return Entry(spec, enabled)

    def _refuse_misspelt_toggle(self, fields: dict[str, Any]) -> None:
        """The spec cannot suggest a key that is not its own."""
        for key in fields.keys() - self.spec.model_fields.keys():
            if hint := suggestion(key, [ENABLED]):
                del fields[key]
                raise Invalid.at(key, message=f"There is no such key here.{hint}")
