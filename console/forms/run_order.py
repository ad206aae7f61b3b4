from dataclasses import replace
from functools import cached_property

from console.forms.field import Field
from console.forms.form import SpecForm
from console.forms.requests import profile_menu, variables_in
from console.forms.setting_values import SettingValues
from console.forms.slots import Slot
from scheduling.models import Run
from scheduling.specs import RunRequest
from scheduling.specs.inputs import Sourced
from scheduling.specs.order import RunOrder
from scheduling.specs.resolution import gather


class RunOrderForm(SpecForm[RunOrder]):
    """Shows only what there is to choose about `run`, a draft."""

    def __init__(self, run: Run, *, is_partial: bool) -> None:
        self.run, spec = run, run.revision.spec
        has_window = spec.data_window or bool(spec.children)
        wanted = {
            "profile": bool(spec.profiles),
            "type": has_window,
            "from": has_window and is_partial,
            "to": has_window and is_partial,
            "timezone": has_window and is_partial,
        }
        super().__init__(
            RunOrder,
            choices={"profile": profile_menu(spec)},
            fixed={key: None for key, is_wanted in wanted.items() if not is_wanted},
            first=("profile", "type", "as_of", "from", "to", "timezone"),
        )

    @cached_property
    def _variables(self) -> dict[str, Sourced]:
        return dict(variables_in(self.run.project_id, self.run.environment))

    def on_change(self, name: str) -> str:
        return "show" if name in ("profile", "type") else ""

    def field(self, name: str, slot: Slot) -> Field:
        if name == "values":
            spec = self.run.revision.spec
            request = RunRequest.take(self.run.asked, profile=self.text("profile"))
            otherwise = gather(spec, request, self._variables)
            return SettingValues(self, name, slot, spec.settings, otherwise)
        if name == "timezone":
            slot = replace(slot, hint=replace(slot.hint, placeholder=self.run.timezone))
        return super().field(name, slot)
