"""A section of definitions by name. It knows none of their fields: those are the spec's."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from django.db.models import QuerySet

from scheduling.actions.change import Change
from scheduling.engine import sql
from scheduling.files.problems import Problems, mapping_of
from scheduling.files.sections.base import Section
from scheduling.files.toggles import (
    ENABLED,
    apply_toggles,
    export_toggles,
    read_toggle,
    toggles_to_move,
)
from scheduling.models import Project
from scheduling.models.projects import ProjectPart
from scheduling.shapes import Invalid, suggestion, text_of
from scheduling.specs.named import Named

P = TypeVar("P", bound=ProjectPart)
S = TypeVar("S", bound=Named)


class Entry(NamedTuple):
    spec: Any
    enabled: bool | None
    # For a new one, its row, made ahead.
    blank: Any = None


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

    def prepare(self, project: Project, wishes: Mapping[str, Any]) -> dict[str, Entry]:
        wish: dict[str, Entry] = wishes[self.key]
        saved, news = self._saved(project, wish), {}
        moving = toggles_to_move([(row, wish[name].enabled) for name, row in saved.items()])
        for name, (spec, enabled, _) in wish.items():
            if name not in saved:
                news[name] = Entry(spec, enabled, self.model())
            elif saved[name] in moving:
                news[name] = Entry(spec, enabled)
            elif not self.is_saved(spec, saved[name].spec):
                news[name] = Entry(spec, None)
        if news:
            pairs = [(saved.get(name) or each.blank, each.spec) for name, each in news.items()]
            self.rehearse(project, pairs, wishes)
        return news

    def rehearse(
        self, project: Project, pairs: Sequence[tuple[P, S]], wishes: Mapping[str, Any]
    ) -> None:
        """Works out what `put` will ask."""

    def is_saved(self, spec: S, saved: Any) -> bool:
        return text_of(spec) == text_of(saved)

    def disturbs(self, project: Project, wish: dict[str, Entry]) -> bool:
        return bool(project.pk) and any(each.blank is None for each in wish.values())

    def pruning_disturbs(self, project: Project, wish: dict[str, Entry]) -> bool:
        return bool(self._unwanted(project, wish))

    def apply(self, change: Change, project: Project, wish: dict[str, Entry]) -> None:
        if not wish:
            return
        rows = self._saved(project, wish)
        for name in wish.keys() - rows.keys():
            rows[name] = wish[name].blank or self.model()
            rows[name].project = project
        self.put(change, project, [(rows[name], each.spec) for name, each in wish.items()])
        apply_toggles(change, [(rows[name], each.enabled) for name, each in wish.items()])

    def prune(self, change: Change, project: Project, wish: dict[str, Entry]) -> None:
        if unwanted := self._unwanted(project, wish):
            self.remove(change, self.model.objects.filter(pk__in=sql.each(unwanted)))

    def export(self, project: Project, now: datetime) -> dict[str, Any]:
        # Sorted here, since the two databases order text differently.
        rows = sorted(self._rows(project), key=lambda row: row.name)
        bodies = [row.spec.dump() for row in rows]
        toggles = export_toggles(rows, now)
        return {body.pop("name"): body | off for body, off in zip(bodies, toggles, strict=True)}

    def _unwanted(self, project: Project, wish: dict[str, Entry]) -> list[int]:
        names = self._rows(project).values_list("pk", "name")
        return [pk for pk, name in names if name not in wish]

    def _saved(self, project: Project, names: Collection[str]) -> dict[str, P]:
        if not (project.pk and names):
            return {}
        return {row.name: row for row in self._rows(project).filter(name__in=sql.each(names))}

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
