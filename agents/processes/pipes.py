import asyncio
import os
from collections.abc import Callable

from scheduling.messages import LOG_CHUNK

# More than a pipe holds, yet a bound for one that is filled as fast as it is read.
_MOST_READS = 32


class OutputPipe:
    """Passes what a process prints to `listener`."""

    def __init__(self, listener: Callable[[bytes], None]) -> None:
        self.listener = listener
        self._loop = asyncio.get_running_loop()
        self._reader, self.writer = os.pipe()
        self._closed = self._loop.create_future()
        os.set_blocking(self._reader, False)
        self._loop.add_reader(self._reader, self._read)

    def let_go(self) -> None:
        """Call it, from any thread, once the process has its own copy of `writer`."""
        if self.writer >= 0:
            writer, self.writer = self.writer, -1
            os.close(writer)

    def drain(self) -> None:
        for _ in range(_MOST_READS):
            if self._closed.done() or not self._read():
                return

    async def ends_within(self, seconds: float) -> bool:
        self.drain()
        if not self._closed.done():
            await asyncio.wait([self._closed], timeout=seconds)
        return self._closed.done()

    def close(self) -> None:
        self.let_go()
        if not self._closed.done():
            self._closed.set_result(None)
            self._loop.remove_reader(self._reader)
            os.close(self._reader)

    def _read(self) -> bool:
        try:
            data = os.read(self._reader, LOG_CHUNK)
        except BlockingIOError:
            return False
        if data:
            self.listener(data)
        else:
            self.close()
        return bool(data)
