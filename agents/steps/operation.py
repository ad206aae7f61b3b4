import asyncio

from agents.masking import Masker
from agents.turn import Outcome, Turn
from scheduling.messages import Child
from scheduling.specs.placeholders import fill
from scheduling.specs.steps import OperationStep


async def run(step: OperationStep, turn: Turn) -> Outcome:
    brief = turn.brief
    # The child's record would show a secret; it takes its own, by declaring them.
    known = brief.values | brief.facts(step)
    values = {name: fill(text, known) for name, text in step.values.items()}
    masker = Masker(brief.grants.secrets.values())
    for name, text in values.items():
        if text != step.values[name] and masker.mask(text) != text:  # by way of a handed-on value
            return Outcome(f"Its value {name} holds a secret, which the child run would show.")
    child = Child(brief.assignment.attempt_id, turn.index, step.operation, step.profile, values)

    def stop_it() -> None:
        child.stop_reason = f"Cancelled with its parent, run {brief.assignment.run_id}."
        turn.workshop.changed(True)

    turn.child, turn.on_stop = child, stop_it
    turn.child_ended = asyncio.get_running_loop().create_future()
    turn.workshop.changed(True)
    news = await turn.child_ended
    turn.result.child_run_id = news.run_id
    if news.run_id is None:
        return Outcome(news.reason)
    ending = f"Run {news.run_id} of “{step.operation}” ended as {news.state.replace('_', ' ')}."
    turn.say(ending)
    return Outcome("" if news.state == "succeeded" else f"{ending} {news.reason}")
