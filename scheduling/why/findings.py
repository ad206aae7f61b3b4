"""One line of an answer, and the wording that lines share."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.utils.text import capfirst

from scheduling.models import Origin, Pause, Run, RunState
from scheduling.recurrence import zone
from scheduling.shapes import format_duration

Status = Literal["ok", "note", "problem"]


@dataclass(frozen=True)
class Finding:
    code: str
    status: Status
    title: str
    text: str
    fix: str = ""
    # The time that it is about.
    at: datetime | None = None
    # Another time that is worth asking about.
    see_at: datetime | None = None
    run_id: int | None = None
    pause_id: int | None = None


def written(instant: datetime, zone_name: str) -> str:
    local = instant.astimezone(zone(zone_name))
    time = f"{local:%H:%M:%S}".removesuffix(":00")
    return f"{local:%a} {local.day} {local:%b %Y} {time} {local.tzname()}"


def of_run(run: Run, zone_name: str) -> Finding:
    story = f"Run {run.pk}"
    if run.origin != Origin.SCHEDULED:
        asker = f", by {run.requested_by}" if run.requested_by else ""
        story += f" ({Origin(run.origin).label.lower()}{asker})"
    story += f" was due at {written(run.due_at, zone_name)}"
    if run.started_at:
        late = run.started_at - run.due_at
        story += " and started "
        story += f"{format_duration(late)} later" if late.total_seconds() >= 1 else "on time"
    if run.duration is not None:
        took = format_duration(run.duration) if run.duration.total_seconds() >= 1 else "under 1s"
        story += f". It took {took}"
    is_missed = run.state == RunState.MISSED
    text = run.reason if is_missed else f"{story}. {run.reason}".strip()
    fix = "Backfill the job to run what was missed." if is_missed and run.missed_until else ""
    status: Status = "ok" if run.state == RunState.SUCCEEDED else "problem"
    title = RunState(run.state).label
    return Finding(
        run.state, "note" if run.is_live else status, title, text, fix, run.due_at, run_id=run.pk
    )


def about_pause(pause: Pause, zone_name: str) -> str:
    """Who paused what, when and why."""
    span = f"from {written(pause.starts_at, zone_name)}"
    span += f" until {written(pause.ends_at, zone_name)}" if pause.ends_at else ", with no end"
    reason = f" Reason: {pause.reason}" if pause.reason else ""
    reason += "." if reason and reason[-1] not in ".!?" else ""
    scope = "everything" if pause.is_freeze else f"the {pause.get_scope_display().lower()}"
    if pause.kind == Pause.Kind.WINDOW:
        return (
            f"The maintenance window “{pause.name}”, by {pause.by}, covers {scope} {span}.{reason}"
        )
    deed = "frozen" if pause.is_freeze else "switched off"
    return f"{capfirst(scope)} was {deed} by {pause.by} {span}.{reason}"


def of_single_time(change: Pause, zone_name: str) -> Finding:
    code = "moved" if change.moved_to else "skipped_by_hand"
    deed = f"moved to {written(change.moved_to, zone_name)}" if change.moved_to else "skipped"
    reason = f" ({change.reason})" if change.reason else ""
    text = f"The time {written(change.starts_at, zone_name)} was {deed} by {change.by}{reason}."
    title = "Moved by hand" if change.moved_to else "Skipped by hand"
    return Finding(code, "note", title, text, at=change.starts_at, see_at=change.moved_to)
