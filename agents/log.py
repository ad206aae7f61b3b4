"""An attempt's output that the engine does not have yet. Its size is bounded."""

import time
from collections import deque
from dataclasses import dataclass
from datetime import datetime, timedelta

from scheduling.messages import LOG_CHUNK, LOG_HEAD, LOG_TAIL, Chunk

_SAME_MOMENT = timedelta(seconds=1)
# Past the limit, most of what is sent is soon deleted again.
_FLOOD_INTERVAL = 3


@dataclass(slots=True)
class _Piece:
    position: int
    step: int
    at: datetime
    data: bytes


class Log:
    def __init__(self) -> None:
        self._head: deque[_Piece] = deque()
        self._tail: deque[_Piece] = deque()
        self._end = 0
        self._taken_at = 0.0

    def write(self, step: int, text: str, now: datetime) -> None:
        data = text.encode(errors="replace")
        pieces = self._head if self._end < LOG_HEAD else self._tail
        last = pieces[-1] if pieces else None
        fits = last and last.step == step and len(last.data) + len(data) <= LOG_CHUNK
        if last and fits and now - last.at < _SAME_MOMENT:
            last.data += data
        else:
            pieces.append(_Piece(self._end, step, now, data))
        self._end += len(data)
        while len(self._tail) > 1 and self._tail[0].position < self._end - LOG_TAIL:
            self._tail.popleft()

    @property
    def ready(self) -> bool:
        flooded = self._end > LOG_HEAD + LOG_TAIL
        resting = flooded and time.monotonic() - self._taken_at < _FLOOD_INTERVAL
        return bool(self._head or self._tail) and not resting

    def take(self) -> list[Chunk]:
        if not self._end:
            return []
        chunks = [Chunk(p.position, p.step, p.at, p.data.decode()) for p in self._head + self._tail]
        self._head.clear()
        self._tail.clear()
        self._taken_at = time.monotonic()
        return chunks
