"""The forms of steps, wherever they are edited."""

from dataclasses import replace
from functools import cached_property

from console.forms.field import Choices, Field
from console.forms.form import S
from console.forms.groups import Kinds
from console.forms.requests import ProjectForm, beside, key_of
from console.forms.slots import Slot
from scheduling.actions.connection_uses import connection_names
from scheduling.specs.steps import CommandStep


class StepField(Kinds):
    template = "forms/step.html"

    @property
    def name_field(self) -> Field:
        return self.parts()["name"]

    @property
    def particulars(self) -> list[object]:
        return [member for member in self.plain if member.name != self.below("name")]


class StepsForm(ProjectForm[S]):
    def queries_before(self, name: str) -> list[str]:
        """The names of the SQL steps that come before the step with this input."""
        raise NotImplementedError

    @cached_property
    def _connections(self) -> Choices:
        return {name: name for name in connection_names(self.project)}

    def choices_for(self, name: str) -> Choices | None:
        if key_of(name) in ("connection", "compare_connection"):
            return self._connections
        if key_of(name) == "attach":
            return {"": "Nothing"} | {step: step for step in self.queries_before(name) if step}
        return super().choices_for(name)

    def on_change(self, name: str) -> str:
        is_on_menus = key_of(name) == "name" and self.text(beside(name, "~kind")) == "sql"
        return "show" if is_on_menus else super().on_change(name)

    def field(self, name: str, slot: Slot) -> Field:
        if CommandStep in slot.specs:
            return StepField(self, name, slot)
        if key_of(name) == "connection" and not self._connections:
            slot = replace(slot, description="Add one on the project's Connections tab first.")
        if key_of(name) == "kwargs":
            slot = replace(slot, title="Keywords")
        if key_of(name) == "args":
            slot = replace(slot, description=f"Each is JSON, or else text. {slot.description}")
        return super().field(name, slot)
