from agents.turn import Outcome, Turn
from scheduling.specs.steps import SqlStep


async def run(step: SqlStep, turn: Turn) -> Outcome:
    raise NotImplementedError
