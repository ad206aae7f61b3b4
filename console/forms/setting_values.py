"""A typed input for each of an operation's settings, beside what applies if it is left blank."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from console.forms.field import Field
from console.forms.scalars import Select, Text
from console.forms.slots import Slot
from scheduling.shapes import Hint
from scheduling.specs.inputs import Sourced
from scheduling.specs.settings import Setting

if TYPE_CHECKING:
    from console.forms.form import SpecForm

_WIDGETS = {"integer": "number", "date": "date"}
_TRUTHS = {"true": "Yes", "false": "No"}


class _Override(Text):
    """Blank leaves the weaker value in force, so empty text from a file has a box of its own."""

    def fill(self, data: Any) -> None:
        super().fill(data)
        self.set_own("empty", ["true"] if data == "" else [])

    def read(self) -> Any:
        return self.exact_text or ("" if self.is_emptied else None)

    @property
    def is_emptied(self) -> bool:
        return bool(self.own("empty"))


class _OverrideMenu(_Override, Select):
    template = Select.template


@dataclass(frozen=True)
class Line:
    name: str
    setting: Setting
    otherwise: Sourced | None
    input: Field


class SettingValues(Field):
    template = "forms/setting_values.html"

    def __init__(
        self,
        form: "SpecForm[Any]",
        name: str,
        slot: Slot,
        settings: Mapping[str, Setting],
        otherwise: Mapping[str, Sourced],
    ) -> None:
        super().__init__(form, name, slot)
        self.lines = [
            Line(key, setting, otherwise.get(key), self._input(key, setting))
            for key, setting in settings.items()
        ]

    def fill(self, data: Any) -> None:
        for line in self.lines:
            line.input.fill((data or {}).get(line.name))

    def read(self) -> Any:
        texts = {line.name: line.input.read() for line in self.lines}
        return {name: text for name, text in texts.items() if text is not None} or None

    def parts(self) -> dict[str | int, Field]:
        return {line.name: line.input for line in self.lines}

    def _input(self, key: str, setting: Setting) -> Field:
        labels = _TRUTHS if setting.type == "boolean" else {c: c for c in setting.choices if c}
        placeholder = "A secret's name" if setting.type == "secret" else ""
        hint = Hint(_WIDGETS.get(setting.type, ""), labels, placeholder)
        kind = _OverrideMenu if labels else _Override
        return kind(self.form, self.below(key), Slot.of(str, [hint], title=key))
