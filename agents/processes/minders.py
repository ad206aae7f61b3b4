"""Threads that each start one process and wait for its end.

Starting one lasts until its program is loaded: a millisecond, or for ever on a dead network drive.
The loop does not wait for that, so commands start on all CPUs at once.
"""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue

# Returns the exit code.
Errand = Callable[[], int]


class Minders:
    """A `ThreadPoolExecutor` that cannot start a thread raises, and still runs the call later."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._errands: SimpleQueue[tuple[Errand, asyncio.Future[int]] | None] = SimpleQueue()
        self._threads = self._busy = 0

    async def mind(self, errand: Errand) -> int:
        if self._busy == self._threads:
            try:
                threading.Thread(target=self._serve, name="minder", daemon=True).start()
            except RuntimeError:
                raise OSError("The agent's user may start no more processes.") from None
            self._threads += 1
        self._busy += 1
        ended: asyncio.Future[int] = self._loop.create_future()
        self._errands.put((errand, ended))
        try:
            return await ended
        finally:
            self._busy -= 1

    def close(self) -> None:
        for _ in range(self._threads):
            self._errands.put(None)

    def _serve(self) -> None:
        for errand, ended in iter(self._errands.get, None):
            try:
                code = errand()
            except Exception as error:
                self._loop.call_soon_threadsafe(ended.set_exception, error)
            else:
                self._loop.call_soon_threadsafe(ended.set_result, code)
            del errand, ended  # an idle thread must not keep the run's secrets and output
