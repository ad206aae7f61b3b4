"""Fields for a mapping from names to text or to specs."""

from typing import Any

from console.forms.field import Field
from console.forms.rows import Rows


class Entry(Field):
    @property
    def key(self) -> Field:
        return self.form.field(self.below("key"), self.slot.inner(0, "Name"))

    @property
    def value(self) -> Field:
        return self.form.field(self.below("value"), self.slot.inner(1, "Value"))

    def fill(self, data: Any) -> None:
        self.key.fill(None)
        self.value.fill(None)

    def fill_item(self, data: Any) -> None:
        self.key.fill(data[0])
        self.value.fill_item(data[1])


class Entries(Rows):
    template = "forms/entries.html"
    of_specs = True

    @property
    def value_title(self) -> str:
        """A spec's fields have titles of their own."""
        return "" if self.slot.inner(1, "").specs else "Value"

    def fill(self, data: Any) -> None:
        super().fill(list((data or {}).items()))

    def read(self) -> Any:
        values = {key: field.read_item() for key, field in self.parts().items()}
        return values if values or self.slot.default else None

    def parts(self) -> dict[str | int, Field]:
        parts: dict[str | int, Field] = {}
        for entry in map(self._row, self.order):
            # Plain data cannot hold a key twice, so the spec would never hear of it.
            if (key := entry.key.read() or "") in parts:
                self.form.clashes[entry.key.name] = ["Another row has this name."]
            parts.setdefault(key, entry.value)
        return parts

    def _row(self, key: str) -> Entry:
        return Entry(self.form, self.below(key), self.slot)
