"""A job's duration, lateness and success over its latest runs, as bars for a template to draw."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil
from statistics import median
from typing import NamedTuple

from django.utils import timezone

from console.templatetags.times import span
from scheduling.actions.runs import MARKABLE
from scheduling.engine.alerts.watch import AFTER_THE_FACT
from scheduling.models import Job, RunState

MOST_RUNS, MOST_BARS = 600, 40
# So that a bar of nothing still shows that there was a run.
_LEAST_HEIGHT = 2


class _Ended(NamedTuple):
    due_at: datetime
    started_at: datetime | None
    finished_at: datetime
    state: str
    origin: str


class Bar(NamedTuple):
    """In a drawing that is one wide for each place, and 100 high."""

    place: int
    top: int
    height: int
    tone: str
    label: str


class Chart(NamedTuple):
    title: str
    summary: str
    scale: str
    bars: list[Bar]


class Charts(NamedTuple):
    runs: int
    runs_per_bar: int
    places: int
    first: datetime
    last: datetime
    charts: list[Chart]


_Groups = Sequence[Sequence[_Ended]]


def charts_of(job: Job) -> Charts | None:
    """Of the runs that succeeded or failed. None until there are two."""
    latest = job.runs.order_by("-pk").values_list(*_Ended._fields)[:MOST_RUNS]
    judged = (RunState.SUCCEEDED, *MARKABLE)
    runs = [run for run in map(_Ended._make, latest) if run.state in judged][::-1]
    if len(runs) < 2:
        return None
    size = ceil(len(runs) / MOST_BARS)
    groups = [runs[start : start + size] for start in range(0, len(runs), size)]
    took = [[r.finished_at - r.started_at for r in group if r.started_at] for group in groups]
    late = [
        [r.started_at - r.due_at for r in group if r.started_at and r.origin not in AFTER_THE_FACT]
        for group in groups
    ]
    charts = [
        _spans("Duration", groups, took, timedelta(milliseconds=1)),
        # Or a job that is always on time would fill its chart.
        _spans("Lateness", groups, late, timedelta(seconds=10)),
        _success(groups),
    ]
    return Charts(len(runs), size, len(groups), _began(runs[0]), _began(runs[-1]), charts)


def _spans(
    title: str, groups: _Groups, spans: Sequence[Sequence[timedelta]], least_top: timedelta
) -> Chart:
    """Each bar is the longest of its runs, so that one slow run is not averaged away."""
    if not (every := [each for group in spans for each in group]):
        return Chart(title, "nothing to measure", "", [])
    top, bars = max(*every, least_top), []
    for place, (group, own) in enumerate(zip(groups, spans, strict=True)):
        if own:
            height = max(_LEAST_HEIGHT, round(100 * max(own) / top))
            bars.append(Bar(place, 100 - height, height, "busy", _label(group, span(max(own)))))
    usual = timedelta(seconds=median(each.total_seconds() for each in every))
    return Chart(title, f"median {span(usual)}", span(top), bars)


def _success(groups: _Groups) -> Chart:
    bars, good = [], [sum(run.state == RunState.SUCCEEDED for run in group) for group in groups]
    for place, (group, count) in enumerate(zip(groups, good, strict=True)):
        label = _label(group, f"{count} of {len(group)} succeeded")
        height = 100 * count // len(group)
        parts = (100 - height, height, "good"), (0, 100 - height, "bad")
        bars += [Bar(place, *part, label) for part in parts if part[1]]
    return Chart("Success", f"{sum(good)} of {sum(map(len, groups))}", "100%", bars)


def _began(run: _Ended) -> datetime:
    return run.started_at or run.finished_at


def _label(group: Sequence[_Ended], text: str) -> str:
    return f"{timezone.localtime(_began(group[0])):%a %d %b %H:%M %Z}: {text}"
