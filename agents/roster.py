"""The attempts that an agent holds: it starts them, and passes on what the engine says of them."""

import asyncio

from agents.attempt import Attempt
from agents.turn import Stop
from agents.workshop import Workshop
from scheduling.messages import STOP_GRACE, Exchange, Orders, Report


class Roster:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        # By id. One that has ended stays until its report has been taken.
        self._attempts: dict[int, Attempt] = {}
        self._tasks: dict[Attempt, asyncio.Task[None]] = {}
        self._lull = asyncio.Event()

    def __len__(self) -> int:
        return len(self._attempts)

    @property
    def running(self) -> int:
        return len(self._tasks)

    @property
    def waits_for_children(self) -> bool:
        return not all(attempt.needs_a_slot for attempt in self._attempts.values())

    def take_reports(self, with_progress: bool) -> list[Report]:
        held = self._attempts
        self._attempts = {pk: attempt for pk, attempt in held.items() if not attempt.ended}
        return [a.report() for a in held.values() if a.ended or (with_progress and a.has_news)]

    def message(self, reports: list[Report], capacity: int) -> Exchange:
        attempts = self._attempts.values()
        turns = [turn for attempt in attempts for turn in attempt.turns.values()]
        return Exchange(
            reports,
            set(self._attempts),
            max(capacity - sum(attempt.needs_a_slot for attempt in attempts), 0),
            [turn.child for turn in turns if turn.child],
            [turn.listing for turn in turns if turn.listing],
        )

    def follow(self, orders: Orders) -> None:
        for assignment in orders.assignments:
            attempt = self._attempts[assignment.attempt_id] = Attempt(assignment, self._workshop)
            self._tasks[attempt] = asyncio.create_task(self._see_through(attempt))
        for attempt_id in orders.stop.keys() & self._attempts.keys():
            self._attempts[attempt_id].stop(Stop("cancelled", orders.stop[attempt_id]))
        for reply in orders.synced:
            # Its step may have been stopped meanwhile.
            if waiting := self._attempts[reply.attempt_id].turns.get(reply.step):
                waiting.listing, waiting.synced = None, reply
                waiting.replied.set()
        for news in orders.children:
            parent = self._attempts[news.attempt_id]
            turn = parent.turns[news.step]
            if news.state not in ("waiting", "running") and turn.child_ended:
                turn.child = None
                turn.child_ended.set_result(news)
            elif turn.result.child_run_id is None:
                turn.result.child_run_id = news.run_id
                parent.moved_on()

    def cancel_all(self, reason: str) -> None:
        for attempt in self._attempts.values():
            attempt.stop(Stop("cancelled", reason), STOP_GRACE)

    async def await_lull(self, seconds: float) -> None:
        """Until the last attempt ends, or for so long."""
        self._lull.clear()
        timer = asyncio.get_running_loop().call_later(seconds, self._lull.set)
        await self._lull.wait()
        timer.cancel()

    async def _see_through(self, attempt: Attempt) -> None:
        try:
            await attempt.run()
        finally:
            del self._tasks[attempt]
            if not self._tasks:
                self._lull.set()
