"""Forms that ask for an operation to be run: with which profile, and which values."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from console.forms.field import Choices, Field
from console.forms.form import S, SpecForm
from console.forms.places import groups_of, place_menus
from console.forms.setting_values import SettingValues
from console.forms.slots import Slot
from scheduling.engine.holdings import read_holdings
from scheduling.models import Environment, Operation, Project
from scheduling.specs import OperationSpec, RunRequest
from scheduling.specs.inputs import Sourced
from scheduling.specs.resolution import gather


def profile_menu(spec: OperationSpec | None) -> Choices:
    profiles = spec.profiles.items() if spec else ()
    return {"": "None"} | {n: n if p.enabled else f"{n} (disabled)" for n, p in profiles}


def variables_in(project_id: int, environment: Environment | None) -> Mapping[str, Sourced]:
    if environment is None:
        return {}
    place = project_id, environment.pk
    return read_holdings([place])[place].variables


class ProjectForm(SpecForm[S]):
    """Wherever it has an `operation`, the `profile` beside that offers that operation's."""

    def __init__(self, spec: type[S], project: Project, **options: Any) -> None:
        super().__init__(spec, **options)
        self.project = project

    @cached_property
    def operations(self) -> dict[str, Operation]:
        return {row.name: row for row in self.project.operations.order_by("name")}

    @cached_property
    def _places(self) -> dict[str, Choices]:
        return place_menus(groups_of([self.project]))

    def operation_beside(self, name: str) -> OperationSpec | None:
        row = self.operations.get(self.text(beside(name, "operation")))
        return row.spec if row else None

    def choices_for(self, name: str) -> Choices | None:
        if key_of(name) == "operation":
            return {each: each for each in self.operations}
        if key_of(name) == "profile":
            return profile_menu(self.operation_beside(name))
        if key_of(name) in ("agent", "agent_group"):
            return self._places[key_of(name)]
        return super().choices_for(name)

    def on_change(self, name: str) -> str:
        if key_of(name) == "operation":
            return f"clear {beside(name, 'profile')}"
        return super().on_change(name)


class JobForm(ProjectForm[S]):
    """For one job or several, in the one `environment` that the form names."""

    @cached_property
    def environments(self) -> dict[str, Environment]:
        return {row.name: row for row in Environment.objects.order_by("name")}

    @cached_property
    def _variables(self) -> dict[str, Mapping[str, Sourced]]:
        return {}

    def choices_for(self, name: str) -> Choices | None:
        if name == "environment":
            return {each: each for each in self.environments}
        return super().choices_for(name)

    def on_change(self, name: str) -> str:
        return "show" if key_of(name) in ("environment", "profile") else super().on_change(name)

    def field(self, name: str, slot: Slot) -> Field:
        if key_of(name) != "values":
            return super().field(name, slot)
        spec = self.operation_beside(name)
        if spec is None:
            return SettingValues(self, name, slot, {}, {})
        where = self.text("environment")
        if where not in self._variables:
            self._variables[where] = variables_in(self.project.pk, self.environments.get(where))
        request = RunRequest.model_construct(profile=self.text(beside(name, "profile")))
        otherwise = gather(spec, request, self._variables[where])
        return SettingValues(self, name, slot, spec.settings, otherwise)

    def fill(self, data: Mapping[str, Any]) -> "JobForm[S]":
        # Which inputs there are depends on the operation, which the first pass puts in place.
        super().fill(data)
        return super().fill(data)


def key_of(name: str) -> str:
    """Blank for the input of a setting, whose name may be any word."""
    parent, _, key = name.rpartition(".")
    return "" if parent.rpartition(".")[2] in ("values", "settings") else key


def beside(name: str, key: str) -> str:
    return name.removesuffix(name.rpartition(".")[2]) + key
