"""Fields with rows that can be added, removed and reordered.

A row keeps its name for as long as the form is open, and a separate input holds the order. So
the row named `steps.3` may be the first in the data, and moving it disturbs no control.
"""

from datetime import date
from itertools import count
from typing import Any

from console.forms.field import Field
from console.forms.slots import Slot, as_text


class Rows(Field):
    template = "forms/rows.html"

    @property
    def noun(self) -> str:
        title = self.slot.title.lower()
        if title.endswith("s") and " " not in title:
            return title.removesuffix("s")
        key = self.name.rpartition(".")[2].removeprefix("add_").replace("_", " ")
        return key.removesuffix("s") if key.endswith("s") else "row"

    @property
    def order(self) -> list[str]:
        return list(dict.fromkeys(key for key in self.own("order") if key.isalnum()))

    @property
    def rows(self) -> dict[str, Field]:
        return {key: self._row(key) for key in self.order}

    @property
    def of_specs(self) -> bool:
        return bool(self._row_slot().specs)

    @property
    def has_headers(self) -> bool:
        """The only row of a list that needs one can be neither moved nor removed."""
        return self.of_specs and (len(self.order) > 1 or not self.slot.required)

    def fill(self, data: Any) -> None:
        starts_with_one = self.slot.required or not (self.of_specs or self._blank_is_a_value())
        values = list(data or ([None] if starts_with_one else []))
        self.set_own("order", [str(index) for index in range(len(values))])
        for row, value in zip(self.rows.values(), values, strict=True):
            (row.fill_item if data else row.fill)(value)

    def read(self) -> Any:
        values = [row.read_item() for row in self.children]
        return values if values or self.slot.default else None

    def parts(self) -> dict[str | int, Field]:
        keep_all = self.of_specs or self._blank_is_a_value()
        return dict(enumerate(r for r in self.rows.values() if keep_all or _holds_a_value(r)))

    def edit(self, verb: str, argument: str) -> None:
        order = self.order
        if verb == "add":
            order.append(next(str(key) for key in count(len(order)) if str(key) not in order))
            self._row(order[-1]).fill(None)
        elif argument in order:
            place = order.index(argument)
            order.remove(argument)
            if verb != "remove":
                order.insert(max(place - 1, 0) if verb == "up" else place + 1, argument)
        self.set_own("order", order)

    def _row(self, key: str) -> Field:
        return self.form.field(self.below(key), self._row_slot())

    def _row_slot(self) -> Slot:
        return self.slot.inner(0, self.noun.capitalize())

    def _blank_is_a_value(self) -> bool:
        slot = self._row_slot()
        return slot.origin is str and not slot.hint.widget


class Lines(Rows):
    """One box with a value on each line, or rows for values that lines could not keep apart."""

    template = "forms/lines.html"

    @property
    def as_lines(self) -> bool:
        return not self.order

    @property
    def placeholder(self) -> str:
        of_dates = self._row_slot().origin is date
        return "One on each line, as YYYY-MM-DD" if of_dates else super().placeholder

    @property
    def text(self) -> str:
        return "".join(self.texts)

    def fill(self, data: Any) -> None:
        lines = [as_text(value) for value in data or ()]
        if all(line and "\n" not in line and "\r" not in line for line in lines):
            self.form.inputs[self.name] = ["\n".join(lines)]
            self.set_own("order", [])
        else:
            super().fill(data)

    def read(self) -> Any:
        return [line for line in self.text.split("\n") if line] or super().read()


def _holds_a_value(row: Field) -> bool:
    """A row of JSON may hold null."""
    return row.read() is not None or row.read_item() is None
