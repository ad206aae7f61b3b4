"""Attempts' output, stored in chunks by position."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from scheduling.engine import sql
from scheduling.messages import LOG_HEAD, LOG_TAIL, Report
from scheduling.models import LogChunk


@dataclass(frozen=True)
class Piece:
    step: int
    at: datetime
    text: str


@dataclass(frozen=True)
class Log:
    pieces: list[Piece]
    # The positions it covers. To follow a log, pass `end` as the next `after`.
    start: int
    end: int

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def read_log(
    attempt_id: int, *, after: int = 0, before: int | None = None, last: int | None = None
) -> Log:
    """The output from position `after` up to `before`, or about its `last` so many bytes.

    Where output was left out for being over the limit, a piece says how much.
    """
    chunks = LogChunk.objects.filter(attempt_id=attempt_id, position__gte=after)
    if before is not None:
        chunks = chunks.filter(position__lt=before)
    if last is not None and (final := chunks.order_by("-position").first()):
        earliest = min(final.position, final.position + len(final.data) - last)
        if earliest > after:
            chunks = chunks.filter(position__gte=earliest)
            after = chunks.order_by("position").values_list("position", flat=True)[0]
    pieces, end = [], after
    for position, step, at, data in chunks.order_by("position").values_list(
        "position", "step", "at", "data"
    ):
        if position > end:
            pieces.append(Piece(step, at, left_out(position - end)))
        pieces.append(Piece(step, at, bytes(data).decode()))
        end = position + len(data)
    if pieces and before is not None and before > end:
        pieces.append(Piece(pieces[-1].step, pieces[-1].at, left_out(before - end)))
    return Log(pieces, after, end)


def left_out(size: int) -> str:
    return f"\n[{size:,} bytes of output left out]\n"


def store(reports: Iterable[Report]) -> bool:
    printed = [report for report in reports if report.chunks]
    sql.insert_chunks([(report.attempt_id, chunk) for report in printed for chunk in report.chunks])
    ends = {r.attempt_id: r.chunks[-1].position + len(r.chunks[-1].text.encode()) for r in printed}
    middles = [
        Q(attempt_id=attempt_id, position__gte=LOG_HEAD, position__lt=end - LOG_TAIL)
        for attempt_id, end in ends.items()
        if end > LOG_HEAD + LOG_TAIL
    ]
    if middles:
        LogChunk.objects.filter(Q(*middles, _connector=Q.OR)).delete()
    return bool(printed)
