from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from agents.processes.exits import describe_exit
from agents.processes.families import MARK
from agents.turn import Outcome, Turn


async def call(
    turn: Turn,
    function: str,
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    environment: dict[str, str],
    sharing: Hashable,
) -> Outcome:
    """In a worker that serves one project and environment, and only calls of equal `sharing`."""
    pool, run = turn.workshop.pool, turn.brief.assignment
    while True:
        worker = await pool.take((run.project, run.environment, sharing))
        try:
            if turn.stopped:
                return Outcome()
            turn.result.started_at = turn.workshop.now()  # it may have waited for the worker
            async with turn.working_in(worker.family):
                order = function, args, kwargs, environment | {MARK: worker.family.mark}
                reply = await worker.call(order, turn.hear)
                if turn.stopped:  # one that caught the interruption would wait for another call
                    worker.close()
        finally:
            pool.give_back(worker)
        if "exit_code" in reply:
            code = reply["exit_code"]
            end = "vanished" if code is None else describe_exit(code)
            return Outcome(f"Its Python process {end}.", code)
        if not reply.get("stale"):
            return Outcome(reply.get("failure", ""), outputs=reply.get("outputs", {}))


async def call_built_in(turn: Turn, function: str, **kwargs: Any) -> Outcome:
    """Rota's own functions keep nothing between calls, and never share with a user's code."""
    return await call(turn, function, (), kwargs, turn.workshop.basics, sharing=None)
