"""Whether a run's `http` steps may reach private addresses."""

from collections.abc import Iterable

from scheduling.engine.holdings import Holdings
from scheduling.specs.inputs import Inputs, Source
from scheduling.specs.steering import addressing
from scheduling.specs.steps import HttpStep, Step


def hosts_are_vouched_for(steps: Iterable[Step], inputs: Inputs, held: Holdings) -> bool:
    """Of a revision by an administrator: whether nobody else can have had a say in a host."""
    names = {name for step in steps if isinstance(step, HttpStep) for name in addressing(step)}
    for name in names:
        if (value := inputs.values.get(name)) is None:  # a step hands it on
            return False
        if value.source in (Source.PROJECT, Source.ENVIRONMENT):
            # A restart keeps the value that the variable had then.
            if held.vouched.get(name) != value.text:
                return False
        elif value.source not in (Source.DEFAULT, Source.PROFILE):
            return False
        if value.secret and not held.secrets.rows[value.text].by_administrator:
            return False
    return True
