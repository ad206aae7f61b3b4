import json
from pathlib import Path

from agents.steps.in_worker import call_built_in
from agents.turn import Outcome, Turn
from scheduling.listings import Listing, Person, Team
from scheduling.specs.steps.directory_sync import ADMINISTRATORS_ONLY, DirectorySyncStep


async def run(step: DirectorySyncStep, turn: Turn) -> Outcome:
    """The agent reads the directory. The engine, which has the database, applies what was read."""
    grants, file = turn.brief.grants, Path(turn.scratch_file("listing"))
    if not grants.trusted:
        return Outcome(ADMINISTRATORS_ONLY)
    if not (password := grants.secrets.get(step.bind_password)):
        return Outcome(f"The secret setting {step.bind_password} has no value.")
    try:
        order = {"step": step, "password": password, "path": str(file)}
        outcome = await call_built_in(turn, "agents.clients.directory:read", **order)
        if outcome.failure or turn.stopped:
            return outcome
        people, teams = json.loads(file.read_text())
    finally:
        file.unlink(missing_ok=True)
    place = turn.brief.assignment.attempt_id, turn.index
    turn.listing = Listing(*place, [Person(**p) for p in people], [Team(**t) for t in teams])
    turn.on_stop = turn.replied.set
    turn.workshop.changed(True)
    await turn.replied.wait()
    if turn.synced is None:
        turn.say("Stopped while the engine may have been applying what was read.")
        return Outcome()
    turn.hear(turn.synced.summary.encode())
    return Outcome(turn.synced.failure)
