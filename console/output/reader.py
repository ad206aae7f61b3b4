"""Reads a log a page at a time, at a cost that does not depend on its length."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.db.models.functions import Length

from console.output.escapes import PLAIN, Span, Style, spans_of, visible
from console.output.lines import Line, Stretch, stretches_around
from scheduling.engine.logs import left_out
from scheduling.messages import LOG_HEAD
from scheduling.models import LogChunk

PAGE_BYTES = 2**15
PAGE_LINES = 500
MOST_FOUND = 1_000
_SEARCHED_AT_ONCE = 2**18
_END = F("position") + Length("data")


class Page(NamedTuple):
    lines: list[tuple[Line, list[Span]]]
    # It has the lines that begin from `start` up to `end`; an unfinished one begins at `end`.
    start: int
    end: int
    has_earlier: bool
    has_later: bool


@dataclass
class Reader:
    attempt_id: int
    # Counted from 0. None is every step.
    step: int | None = None

    def after(self, position: int) -> Page:
        first = self._next_output(position)
        end = first + PAGE_BYTES
        lines = self._lines(position, first, end)
        if len(lines) > PAGE_LINES:
            lines, end = lines[:PAGE_LINES], lines[PAGE_LINES][0].position
        return self._page(lines, position, end)

    def before(self, position: int | None = None) -> Page:
        """By default, the end of the log."""
        end = self._size if position is None else min(position, self._size)
        start = max(min(self._output_before(end), end) - PAGE_BYTES, 0)
        lines = self._lines(start, start, end, min(start + PAGE_BYTES, end))
        if len(lines) > PAGE_LINES:
            lines, start = lines[-PAGE_LINES:], lines[-PAGE_LINES][0].position
        return self._page(lines, start, end)

    def around(self, position: int) -> Page:
        above = self.before(position + 1)
        below = self.after(position + 1) if above.has_later else above._replace(lines=[])
        lines = above.lines + below.lines
        return Page(lines, above.start, below.end, above.has_earlier, below.has_later)

    def find(self, text: str) -> list[int]:
        """The positions of the lines that show it, in any case: one more than the most, at most."""
        wanted, found, start = text.lower(), list[int](), 0
        while (start := self._next_output(start)) < self._size and len(found) <= MOST_FOUND:
            end = start + _SEARCHED_AT_ONCE
            for stretch in self._stretches(start, end):
                found += (at for at in _lines_showing(wanted, stretch) if start <= at < end)
            start = end
        return found[: MOST_FOUND + 1]

    def _page(self, lines: list[tuple[Line, list[Span]]], start: int, end: int) -> Page:
        has_later = end < self._size
        if not has_later:
            is_open = lines and lines[-1][0].end is None
            end = lines[-1][0].position if is_open else max(self._size, start)
        return Page(lines, start, end, self._next_output(0) < start, has_later)

    def _lines(
        self, start: int, first: int, end: int, last: int | None = None
    ) -> list[tuple[Line, list[Span]]]:
        """Those that begin from `start` up to `end`. Output lies only from `first` to `last`."""
        lines, styles = [], dict[int, Style]()
        # Output that came since the size was read is for the next page.
        end = min(end, self._size)
        for stretch in self._stretches(first, last or end):
            for line in stretch.lines():
                spans, styles[line.step] = spans_of(line.text, styles.get(line.step, PLAIN))
                if start <= line.position < end:
                    lines.append((line, spans))
        if end > LOG_HEAD and (gap := self._gap()) and start <= gap.position < end:
            lines.append((gap, [Span(gap.text, Style(marks=("inverse",)))]))
        return sorted(lines, key=lambda each: each[0].position)

    def _stretches(self, start: int, end: int) -> list[Stretch]:
        found = stretches_around(self.attempt_id, start, end)
        return [each for each in found if self.step in (None, each.step)]

    def _gap(self) -> Line | None:
        """Stands for the middle of a log that was over the limit."""
        head = Reader(self.attempt_id)._output_before(LOG_HEAD)
        chunks = LogChunk.objects.filter(attempt_id=self.attempt_id, position__gte=LOG_HEAD)
        tail = chunks.order_by("position").values_list("position", "step", "at").first()
        if not tail or tail[0] == head:
            return None
        return Line(head, tail[1], tail[2], left_out(tail[0] - head).strip(), tail[0], False)

    @cached_property
    def _size(self) -> int:
        return self._output_before(None)

    def _output_before(self, position: int | None) -> int:
        """Where the last chunk that starts before it ends."""
        chunks = self._chunks if position is None else self._chunks.filter(position__lt=position)
        ends = chunks.order_by("-position").values_list(_END, flat=True)
        return int(ends.first() or 0)

    def _next_output(self, position: int) -> int:
        """The position itself, unless it lies in a gap or in another step's output."""
        if position and self._output_before(position) > position:
            return position
        later = self._chunks.filter(position__gte=position).order_by("position")
        return max(position, next(iter(later.values_list("position", flat=True)[:1]), self._size))

    @property
    def _chunks(self) -> QuerySet[LogChunk]:
        chunks = LogChunk.objects.filter(attempt_id=self.attempt_id)
        return chunks if self.step is None else chunks.filter(step=self.step)


def _lines_showing(wanted: str, stretch: Stretch) -> list[int]:
    if wanted not in visible(stretch.data.decode(errors="replace")).lower():
        return []
    lines = list(stretch.lines())
    texts = [visible(line.text).lower() for line in lines]
    return [
        line.position
        for line, text, following in zip(lines, texts, [*texts[1:], ""], strict=False)
        if wanted in (text + following[: len(wanted) - 1] if line.is_cut else text)
    ]
