from typing import Any

import pydantic

from console.forms.field import Field
from console.forms.groups import Group
from console.forms.scalars import Select
from console.forms.setting_values import SettingValues
from console.forms.slots import Slot
from console.forms.steps import StepsForm
from scheduling.models import Operation
from scheduling.shapes import Name
from scheduling.specs import RunRequest
from scheduling.specs.profile import Addition, Profile
from scheduling.specs.resolution import gather
from scheduling.specs.steps import Step

_SIDES = ("before", "after")


class NamedProfile(Profile):
    name: Name = pydantic.Field(title="Name")


class _Addition(Group):
    """One menu stands for `before` and `after`."""

    @property
    def place(self) -> Field:
        return Select(self.form, self.below("place"), Slot.of(str, title="Place"))

    @property
    def slots(self) -> dict[str, Slot]:
        return {key: slot for key, slot in super().slots.items() if key not in _SIDES}

    @property
    def plain(self) -> list[Any]:
        return [self.place, self.parts()["step"]]

    def fill(self, data: Any) -> None:
        super().fill(data)
        self.place.fill(next((f"{s} {data[s]}" for s in _SIDES if data and s in data), None))

    def read(self) -> Any:
        side, _, step = (self.place.read() or "").partition(" ")
        return super().read() | ({side: step} if side in _SIDES else {})


class ProfileForm(StepsForm[NamedProfile]):
    def __init__(self, operation: Operation) -> None:
        self.base = operation.spec
        names = [step.name for step in self.base.steps]
        places = {f"{side} {n}": f"{side.capitalize()} {n}" for n in names for side in _SIDES}
        choices = {
            "skip_steps": {name: name for name in names},
            "add_steps.*.place": places | {"": "At the end"},
        }
        super().__init__(NamedProfile, operation.project, choices=choices)

    def arrangement(self, draft: dict[str, Any]) -> list[Step]:
        """The steps that a run would go through, however unfinished the added ones are."""
        additions = [
            Addition.model_construct(**added | {"step": _sketch(added["step"])})
            for added in draft.get("add_steps", ())
        ]
        return [*Profile.model_construct(add_steps=tuple(additions)).arrange(self.base.steps)]

    def queries_before(self, name: str) -> list[str]:
        added = [f"add_steps.{key}.step" for key in self.inputs.get("add_steps.~order", [])]
        return [
            *(step.name for step in self.base.steps if step.kind == "sql"),
            *(self.text(f"{step}.name") for step in added if self.text(f"{step}.~kind") == "sql"),
        ]

    def field(self, name: str, slot: Slot) -> Field:
        if name == "settings":
            defaults = gather(self.base, RunRequest(), {})
            return SettingValues(self, name, slot, self.base.settings, defaults)
        return _Addition(self, name, slot) if Addition in slot.specs else super().field(name, slot)


def _sketch(step: dict[str, Any]) -> Step:
    return Step.model_construct(name=step.get("name", ""), kind=step["kind"])
