from agents.steps.in_worker import call_built_in
from agents.turn import Outcome, Turn
from scheduling.messages import STOP_GRACE
from scheduling.specs.steps import EmailStep, SqlStep


async def run(step: SqlStep, turn: Turn) -> Outcome:
    brief, urls = turn.brief, turn.brief.grants.connections
    for name in step.connections.values():
        if name not in urls:
            return Outcome(f"There is no connection “{name}” in {brief.assignment.environment}.")
    is_attached = any(isinstance(s, EmailStep) and s.attach == step.name for s in brief.steps)
    return await call_built_in(
        turn,
        "agents.clients.sql:perform",
        step=step,
        urls=urls,
        values=brief.typed(step),
        zone=brief.assignment.timezone,
        # The server's own limit, for when a killed worker can no longer cancel its query.
        timeout=turn.time_left + STOP_GRACE,
        csv_path=turn.scratch_file("rows") if is_attached else None,
    )
