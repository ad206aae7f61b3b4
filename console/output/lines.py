"""Cuts stored output into lines, each known by the position of its first byte."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Subquery
from django.db.models.functions import Coalesce

from scheduling.models import LogChunk

# A longer line is cut into several, so that no page ever needs all of it.
LONGEST = 2**12
# With this much to either side, a line is the same from wherever it is approached.
_MARGIN = 2 * LONGEST + 64
_LINE = re.compile(rb"([^\r\n]*)(\r*\n|\r+|\Z)")


class Line(NamedTuple):
    position: int
    step: int
    at: datetime
    # With its escape sequences.
    text: str
    # Where the next starts. None while this one may still grow, or be drawn over.
    end: int | None
    is_cut: bool


@dataclass
class Stretch:
    """What one step printed with no other in between."""

    position: int
    step: int
    data: bytearray = field(default_factory=bytearray)
    # Where each of its chunks starts, and when it was printed.
    starts: list[int] = field(default_factory=list)
    times: list[datetime] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.position + len(self.data)

    def lines(self) -> Iterator[Line]:
        for match in _LINE.finditer(self.data):
            is_whole = match[2].endswith(b"\n")
            # A progress bar draws over itself after each carriage return.
            if not is_whole and (match.end() < len(self.data) or not match[1]):
                continue
            for start, stop in pairwise(self._cuts(*match.span(1))):
                position, is_cut = self.position + start, stop < match.end(1)
                end = self.position + (stop if is_cut else match.end())
                at = self.times[bisect_right(self.starts, position) - 1]
                # Only a margin can begin or end inside a character.
                text = self.data[start:stop].decode(errors="replace")
                yield Line(
                    position, self.step, at, text, end if is_whole or is_cut else None, is_cut
                )

    def _cuts(self, start: int, stop: int) -> list[int]:
        if stop - start <= LONGEST:
            return [start, stop]
        cuts = set()
        for cut in range(start + LONGEST - (self.position + start) % LONGEST, stop, LONGEST):
            # Neither inside a colour nor inside a character.
            cut = max(self.data.rfind(b"\x1b", max(start, cut - 40), cut), 0) or cut
            while cut > start and self.data[cut] & 0xC0 == 0x80:
                cut -= 1
            cuts.add(cut)
        return sorted({start, stop} | cuts)


def stretches_around(attempt_id: int, start: int, end: int) -> list[Stretch]:
    """The output between two positions, and a margin to either side. One query."""
    start, end = max(start - _MARGIN, 0), end + _MARGIN
    chunks = LogChunk.objects.filter(attempt_id=attempt_id)
    first = chunks.filter(position__lte=start).order_by("-position").values("position")[:1]
    wanted = chunks.filter(position__gte=Coalesce(Subquery(first), 0), position__lt=end)
    found: list[Stretch] = []
    for position, step, at, whole in wanted.order_by("position").values_list(
        "position", "step", "at", "data"
    ):
        data = whole[max(start - position, 0) : end - position]
        position = max(position, start)
        if not found or (found[-1].step, found[-1].end) != (step, position):
            found.append(Stretch(position, step))
        found[-1].data += data
        found[-1].starts.append(position)
        found[-1].times.append(at)
    return found
