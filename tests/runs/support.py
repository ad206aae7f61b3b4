from scheduling.actions.operations import save_operation
from scheduling.actions.starting import run_operation
from scheduling.messages import Report, StepResult
from scheduling.specs import OperationSpec
from scheduling.specs.inputs import Inputs
from scheduling.specs.order import RunOrder
from tests.support.factories import ADMIN, tick


def command(name, **fields):
    return {"name": name, "kind": "command", "command": "true", **fields}


def runs(child, **fields):
    return {"name": f"run {child}", "kind": "operation", "operation": child, **fields}


def edit(operation, renames=None, **changes):
    operation.refresh_from_db()
    spec = OperationSpec.parse(operation.spec.dump() | changes)
    return save_operation(operation.project, spec, by=ADMIN, operation=operation, renames=renames)


def order(operation, environment=None, **fields):
    return run_operation(operation, by=ADMIN, environment=environment, order=RunOrder.parse(fields))


def started(agent):
    """The one assignment that is ready."""
    tick()
    [assignment] = agent.claim()
    return assignment


def inputs_of(assignment):
    return Inputs.model_validate_json(assignment.inputs)


def end(agent, clock, state, **steps):
    [assignment] = agent.held.values()
    agent.held.clear()
    results = [
        each if isinstance(each, StepResult) else StepResult(name, each)
        for name, each in steps.items()
    ]
    agent.exchange([Report(assignment.attempt_id, clock.now, state, "", "", clock.now, results)])
