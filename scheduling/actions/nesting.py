"""What must hold among operations that run one another."""

from collections.abc import Iterator, Mapping

from scheduling.shapes import Invalid, Problem, suggestion
from scheduling.specs import OperationSpec
from scheduling.specs.placeholders import PLACEHOLDER
from scheduling.specs.resolution import require_profile
from scheduling.specs.steps import OperationStep
from scheduling.specs.steps.operation import DEEPEST


def faults_in_nesting(specs: Mapping[str, OperationSpec]) -> Iterator[Problem]:
    """`specs` holds the parents and all that they name. Faults are placed as in a file."""
    depths: dict[str, int] = {}
    for name, spec in specs.items():
        for place, step in spec.every_step():
            if not isinstance(step, OperationStep):
                continue
            try:
                _check_step(step, specs)
                if 1 + _depth(step.operation, specs, (name,), depths) > DEEPEST:
                    raise _too_deep()
            except Invalid as error:
                yield from (each.under("operations", name, *place) for each in error.problems)


def _check_step(step: OperationStep, specs: Mapping[str, OperationSpec]) -> None:
    if (child := specs.get(step.operation)) is None:
        hint = suggestion(step.operation, specs)
        raise Invalid.at("operation", message=f"There is no operation “{step.operation}”.{hint}")
    require_profile(child, step.profile)
    # What a placeholder will stand for is known only to the run.
    known = {
        name: text
        for name, text in step.values.items()
        if name not in child.settings or not PLACEHOLDER.search(text)
    }
    if faults := list(child.faults_in_values(known)):
        raise Invalid(*(fault.under("values") for fault in faults))


def _depth(
    name: str, specs: Mapping[str, OperationSpec], above: tuple[str, ...], depths: dict[str, int]
) -> int:
    """How many levels of children it has."""
    if name in above:
        cycle = " → ".join((*above[above.index(name) :], name))
        raise Invalid.at("operation", message=f"This would make a cycle: {cycle}.")
    if len(above) > DEEPEST:
        raise _too_deep()
    if name not in depths:
        children = sorted(specs[name].children) if name in specs else []
        below = (1 + _depth(child, specs, (*above, name), depths) for child in children)
        depths[name] = max(below, default=0)
    return depths[name]


def _too_deep() -> Invalid:
    return Invalid.at("operation", message=f"Operations may be nested at most {DEEPEST} deep.")
