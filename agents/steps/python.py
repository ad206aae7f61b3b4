from agents.steps import in_worker
from agents.turn import Outcome, Turn
from scheduling.specs.placeholders import fill_data
from scheduling.specs.steps import PythonStep


async def run(step: PythonStep, turn: Turn) -> Outcome:
    brief = turn.brief
    args, kwargs = step.args, step.kwargs
    if "${" in brief.assignment.definition:
        args, kwargs = fill_data([args, kwargs], brief.texts(step), brief.typed(step))
    # A module can keep whatever it has seen, so other values mean another worker.
    values = frozenset((brief.values | brief.grants.secrets).items())
    sharing = values, brief.day, brief.inputs.window, brief.assignment.timezone
    return await in_worker.call(turn, step.function, args, kwargs, turn.environment(), sharing)
