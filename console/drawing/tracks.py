"""A job's row of the timeline, as shapes."""

from collections import Counter, defaultdict
from datetime import timedelta
from typing import NamedTuple

from django.urls import reverse

from console.drawing.time_axis import TimeAxis, local
from console.templatetags.components import state_tone
from scheduling.models import Job, RunState
from scheduling.recurrence.units import moment_of
from scheduling.recurrence.words import counted
from scheduling.shapes import format_duration
from scheduling.timeline.bars import Bar
from scheduling.timeline.future import span_of
from scheduling.timeline.rows import Row

# Beyond this many of a kind in a row, bars are drawn as one shape, without links.
_MOST_LINKED = 40
# In thousandths of the axis. Hatching would hide a narrower bar.
_LEAST_HATCHED = 15
_LABELS = {**dict(RunState.choices), "planned": "Planned", "paused": "Covered by a pause"}
# Later ones are drawn on top, so that a thousand successes do not hide a failure.
_TONES = ("paused", "planned", "quiet", "good", "busy", "warn", "bad")
# The top and the height of a bar. Trouble differs in shape, and not by colour alone.
_SHAPES = {"bad": (1, 18), "warn": (13, 6), "quiet": (8, 4)}


class Shape(NamedTuple):
    tone: str
    path: str
    title: str
    url: str = ""
    # Many runs that merge into one bar, which must not look like one long run.
    is_hatched: bool = False


class Track(NamedTuple):
    job: Job
    heading: str | None
    shades: list[Shape]
    shapes: list[Shape]
    summary: str


def track_of(row: Row, axis: TimeAxis) -> Track:
    by_kind: dict[str, list[Bar]] = defaultdict(list)
    for bar in row.bars:
        by_kind[bar.kind].append(bar)
    counts = Counter({kind: sum(bar.count for bar in bars) for kind, bars in by_kind.items()})
    why, shapes = reverse("job-why", args=[row.job.pk]), []
    for kind, bars in by_kind.items():
        tone = kind if kind in _TONES else state_tone(kind)
        paths = [_box(axis, bar.start, bar.end, *_SHAPES.get(tone, (5, 10))) for bar in bars]
        if len(bars) > _MOST_LINKED:
            title = f"{_LABELS[kind]}: {counted(counts[kind], 'time')}. Zoom in for each."
            shapes.append(Shape(tone, "".join(paths), title))
        else:
            for bar, path in zip(bars, paths, strict=True):
                is_hatched = bar.count > 2 and axis.x(bar.end) - axis.x(bar.start) > _LEAST_HATCHED
                shapes.append(Shape(tone, path, _title(bar), _url(bar, why), is_hatched))
    shapes.sort(key=lambda shape: _TONES.index(shape.tone))
    parts = [f"{count:,} {_LABELS[kind].lower()}" for kind, count in counts.items()]
    summary = ", ".join(parts) or "Nothing in this span"
    summary += f". Usually takes {format_duration(row.usual)}" if row.usual else ""
    return Track(row.job, vars(row.job)["heading"], _shades(row, axis), shapes, summary)


def _shades(row: Row, axis: TimeAxis) -> list[Shape]:
    """One for each pause, however often it opens."""
    openings = defaultdict(list)
    for pause in row.pauses:
        openings[pause].append(_box(axis, *span_of(pause), 0, 20))
    return [
        Shape(
            "shade",
            "".join(paths),
            f"Maintenance: {pause.name}" if pause.name else f"Paused by {pause.by}. {pause.reason}",
            reverse("pause", args=[pause.pk]),
        )
        for pause, paths in openings.items()
    ]


def _box(axis: TimeAxis, start: float, end: float, top: int, height: int) -> str:
    left, right = axis.x(start), axis.x(end)
    return f"M{left:.1f} {top}H{right:.1f}v{height}H{left:.1f}z"


def _title(bar: Bar) -> str:
    start, label = f"{local(bar.start):%a %d %b %H:%M}", _LABELS[bar.kind]
    if bar.count > 1:
        return f"{label}: {bar.count:,} times, from {start} to {local(bar.end):%a %d %b %H:%M}"
    length = timedelta(seconds=round(bar.end - bar.start))
    return f"{label}: {start}" + (f", for {format_duration(length)}" if length else "")


def _url(bar: Bar, why: str) -> str:
    if bar.run_id:
        return reverse("run", args=[bar.run_id])
    return f"{why}?at={moment_of(int(bar.start)):%Y-%m-%dT%H:%M:%SZ}"
