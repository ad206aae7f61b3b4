"""What must hold among the steps that a run goes through."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from scheduling.shapes import Problem
from scheduling.specs.conditions import steps_named_in
from scheduling.specs.steps import EmailStep, SqlStep, Step


def stages_of(steps: Sequence[Step]) -> list[list[int]]:
    """Indexes of the steps that may run side by side, in order."""
    neighbours = groupby(range(len(steps)), lambda index: steps[index].stage or index)
    return [list(indexes) for _, indexes in neighbours]


def faults_in(steps: Sequence[Step]) -> Iterator[Problem]:
    """Each is placed at a step's index."""
    earlier: dict[str, Step] = {}
    names, stages = set(), set()
    for stage in stages_of(steps):
        if (label := steps[stage[0]].stage) and label in stages:
            yield Problem((stage[0], "stage"), "The steps of a stage must be neighbours.")
        stages.add(label)
        for index in stage:
            step = steps[index]
            if step.name in names:
                yield Problem((index, "name"), "Another step has this name.")
            names.add(step.name)
            for name in steps_named_in(step.when) if step.when else ():
                if name not in earlier:
                    yield Problem((index, "when"), f"No step “{name}” ends before this one.")
            attached = step.attach if isinstance(step, EmailStep) else None
            if attached and not isinstance(earlier.get(attached), SqlStep):
                yield Problem((index, "attach"), f"No SQL step “{attached}” ends before this one.")
        earlier |= {steps[index].name: steps[index] for index in stage}
