from typing import Any

from console.forms.field import Field
from console.forms.mappings import Entries
from console.forms.requests import beside
from console.forms.rows import Rows
from console.forms.slots import Slot
from console.forms.steps import StepsForm
from scheduling.models import Operation, Project
from scheduling.specs import OperationSpec
from scheduling.specs.renames import Renames


class _Renameable(Rows):
    """Each row remembers the name that it was saved under."""

    def remember(self, names: list[str]) -> None:
        for row, name in zip(self.rows.values(), names, strict=False):
            row.set_own("saved", [name])

    def renamed(self, key: str) -> dict[str, str]:
        names = [(r.saved_name, self.form.text(r.below(key)).strip()) for r in self.rows.values()]
        return {old: new for old, new in names if old and new and old != new}


class _Settings(_Renameable, Entries):
    template = "forms/settings.html"


class OperationForm(StepsForm[OperationSpec]):
    """Profiles have an editor of their own. Here they only follow what is renamed."""

    def __init__(self, project: Project, saved: Operation | None = None) -> None:
        profiles = saved.spec.dump().get("profiles", {}) if saved else {}
        super().__init__(OperationSpec, project, fixed={"profiles": profiles})
        self.saved = saved

    @property
    def renames(self) -> Renames:
        steps, settings = self._rows("steps"), self._rows("settings")
        return Renames(steps=steps.renamed("name"), settings=settings.renamed("key"))

    def fill(self, data: Any) -> "OperationForm":
        super().fill(data)
        if self.saved:
            self._rows("steps").remember([step["name"] for step in data["steps"]])
            self._rows("settings").remember(list(data.get("settings", ())))
        return self

    def edit(self, request: str) -> None:
        super().edit(request)
        self._keep_attachments()

    def draft(self) -> dict[str, Any]:
        self._keep_attachments()
        return super().draft() | {"profiles": self.renames.in_profiles(self.fixed["profiles"])}

    def field(self, name: str, slot: Slot) -> Field:
        own = {"steps": _Renameable, "settings": _Settings}.get(name)
        return own(self, name, slot) if own else super().field(name, slot)

    def on_change(self, name: str) -> str:
        is_type = name.startswith("settings.") and name.endswith(".type")
        return "show" if is_type else super().on_change(name)

    def queries_before(self, name: str) -> list[str]:
        names = [f"steps.{key}.attach" for key in self.inputs.get("steps.~order", [])]
        earlier = names[: names.index(name)] if name in names else []
        queries = [each for each in earlier if self.text(beside(each, "~kind")) == "sql"]
        return [self.text(beside(each, "name")).strip() for each in queries]

    def _rows(self, name: str) -> _Renameable:
        rows = self.root.parts()[name]
        assert isinstance(rows, _Renameable)
        return rows

    def _keep_attachments(self) -> None:
        steps = self._rows("steps")
        renamed = steps.renamed("name")
        for name in (row.below("attach") for row in steps.rows.values()):
            if (old := self.text(name)) in renamed and old not in self.queries_before(name):
                self.inputs[name] = [renamed[old]]
