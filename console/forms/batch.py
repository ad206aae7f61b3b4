"""The form that puts many operations on a schedule."""

import json
from contextlib import suppress
from typing import Any

from console.forms.field import Field
from console.forms.groups import Group
from console.forms.requests import JobForm
from console.forms.rows import Rows
from console.forms.slots import Slot
from scheduling.specs.batch import Batch, Pick


class _Pick(Group):
    @property
    def operation(self) -> str:
        return self.form.text(self.below("operation"))

    @property
    def plain(self) -> list[Any]:
        fields = self.parts()
        has_profiles = len(self.form.choices_for(self.below("profile")) or ()) > 1
        return [fields[key] for key in ("profile", "values") if has_profiles or key != "profile"]

    @property
    def advanced(self) -> list[Field]:
        shown = ("operation", "profile", "values")
        rest = {key: field for key, field in self.parts().items() if key not in shown}
        return [rest.pop("arguments"), *rest.values()]


class _Picks(Rows):
    template = "forms/picks.html"

    def fill(self, data: Any) -> None:
        """It starts with no row, and gets them from the list beside it."""

    def edit(self, verb: str, argument: str) -> None:
        if verb != "pick":
            return super().edit(verb, argument)
        with suppress(ValueError, TypeError):
            for name in json.loads(argument):
                super().edit("add", "")
                self._row(self.order[-1]).fill({"operation": name})
        return None


class BatchForm(JobForm[Batch]):
    def field(self, name: str, slot: Slot) -> Field:
        if name == "operations":
            return _Picks(self, name, slot)
        return _Pick(self, name, slot) if Pick in slot.specs else super().field(name, slot)
