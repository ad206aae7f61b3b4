"""Settles a run's inputs, and its children's, without running anything."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from scheduling.engine.holdings import Holdings
from scheduling.models import Deployment, Operation
from scheduling.recurrence import Calendar
from scheduling.shapes import Invalid, Problem, remembered, stored, text_of
from scheduling.specs import OperationSpec, RunRequest
from scheduling.specs.inputs import Inputs, Source
from scheduling.specs.placeholders import PLACEHOLDER
from scheduling.specs.resolution import sourced
from scheduling.specs.settling import Occasion, settle
from scheduling.specs.steps import OperationStep, SqlStep
from scheduling.specs.steps.operation import DEEPEST

_ANY_TIME = datetime(2001, 1, 1, tzinfo=UTC)
_STAND_INS = {"integer": "0", "boolean": "true", "date": "2001-01-01"}


class _Version(NamedTuple):
    """An operation as saved or as deployed, with the ids of those that its steps name."""

    definition: str
    children: Mapping[str, int | None]


class Shelves:
    """A project's operations, as saved or as deployed in an environment. Read when first needed."""

    def __init__(self) -> None:
        self._read: dict[tuple[int, int | None], dict[int, _Version]] = {}

    def get(self, project: int, environment: int | None) -> dict[int, _Version]:
        if (project, environment) not in self._read:
            self._read[project, environment] = self._load(project, environment)
        return self._read[project, environment]

    def _load(self, project: int, environment: int | None) -> dict[int, _Version]:
        operations = Operation.objects.filter(project=project)
        if environment is None:
            rows = list(operations.values_list("pk", "name", "definition"))
            ids = {name: pk for pk, name, _ in rows}
            return {pk: _Version(definition, ids) for pk, _, definition in rows}
        pins = Deployment.objects.filter(operation__in=operations, environment=environment)
        facts = pins.values_list("operation", "revision__definition", "revision__children")
        return {pk: _Version(definition, children) for pk, definition, children in facts}


class Trial(NamedTuple):
    held: Holdings
    shelves: Shelves
    project: int
    # None for the definitions as saved.
    environment: int | None

    def faults(self, definition: str, request: str, operation: int) -> Iterator[Problem]:
        spec = stored(OperationSpec, definition)
        return self._faults(spec, stored(RunRequest, request), Inputs(), (operation,))

    def _faults(
        self, spec: OperationSpec, request: RunRequest, given: Inputs, lineage: tuple[int, ...]
    ) -> Iterator[Problem]:
        held = self.held
        occasion = Occasion(_ANY_TIME, "UTC", Calendar(), _ANY_TIME, held.variables, held.secrets)
        try:
            settle(spec, request, given, occasion)
        except Invalid as error:
            yield from error.problems
            return
        skipped = spec.profiles[request.profile].skip_steps if request.profile else ()
        for step in (each for each in spec.steps_with(request.profile) if each.name not in skipped):
            if isinstance(step, SqlStep):
                for name in set(step.connections.values()) - held.connections.keys():
                    cause = f"There is no connection “{name}” in this environment."
                    yield Problem((), f"Step “{step.name}”: {cause}")
            elif isinstance(step, OperationStep):
                for fault in self._faults_of_child(step, lineage):
                    yield Problem((), f"Step “{step.name}” runs “{step.operation}”. {fault}")

    def _faults_of_child(self, step: OperationStep, lineage: tuple[int, ...]) -> Iterator[Problem]:
        shelf = self.shelves.get(self.project, self.environment)
        child = shelf[lineage[-1]].children.get(step.operation)
        if child is None or child not in shelf:
            yield Problem((), "That is not deployed in this environment.")
        elif child in lineage or len(lineage) > DEEPEST:
            yield Problem((), f"That makes a cycle, or nests more than {DEEPEST} deep.")
        else:
            spec = stored(OperationSpec, shelf[child].definition)
            given = Inputs(values=sourced(_with_stand_ins(step.values, spec), Source.PARENT))
            yield from self._faults(
                spec, RunRequest(profile=step.profile), given, (*lineage, child)
            )


@remembered
def demands_of(spec: OperationSpec) -> str:
    """Equal for operations that a trial cannot tell apart, except by name."""
    if any(isinstance(step, SqlStep | OperationStep) for _, step in spec.every_step()):
        return text_of(spec)
    return spec.model_dump_json(exclude={"name", "description", "steps"}, exclude_defaults=True)


def _with_stand_ins(values: Mapping[str, str], spec: OperationSpec) -> dict[str, str]:
    """A placeholder counts as filled, with a value that suits."""
    filled = dict(values)
    for name, setting in spec.settings.items():
        if PLACEHOLDER.search(values.get(name, "")):
            choice = setting.choices[0] if setting.choices else setting.default or name
            filled[name] = _STAND_INS.get(setting.type, choice)
    return filled
