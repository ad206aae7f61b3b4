"""The runs that a forecast finds late or dropped, gathered by job and cause, in words."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta

from scheduling.engine import sql
from scheduling.engine.lanes import MOST_WAITING
from scheduling.forecast.play import Play
from scheduling.forecast.work import Cause, Played, Work
from scheduling.models import Job, Pause
from scheduling.recurrence import words
from scheduling.shapes import format_duration

_FATES = {Cause.NO_AGENT: "No agent", Cause.REPLACED: "Replaced"}


@dataclass
class Trouble:
    """Runs of one job with one fate and cause."""

    first: Played
    count: int = 0
    longest_wait: float = 0

    @property
    def fate(self) -> str:
        return fate_of(self.first)


def fate_of(run: Played) -> str:
    return _FATES.get(run.cause or Cause.NO_SLOT, "Skipped") if run.is_dropped else "Late"


def troubles(play: Play, project_ids: Collection[int] | None) -> list[Trouble]:
    """Soonest first, but what a pause does on purpose last. None stands for all projects."""
    found: dict[tuple[Work, Cause | None, bool], Trouble] = {}
    for run in play.runs:
        if (run.cause is None and run.start is not None) or run.work.job_id is None:
            continue
        if project_ids is not None and run.work.project_id not in project_ids:
            continue
        if run.is_dropped or run.is_late(play.horizon):
            key = run.work, run.cause or Cause.NO_SLOT, run.is_dropped
            trouble = found.get(key) or found.setdefault(key, Trouble(run))
            trouble.count += 1
            if not run.is_dropped:
                trouble.longest_wait = max(trouble.longest_wait, run.wait(play.horizon))
    return sorted(found.values(), key=lambda each: (bool(each.first.pause), each.first.due))


class Wording:
    """Never names a job outside `project_ids`."""

    def __init__(
        self, play: Play, runs: Iterable[Played], project_ids: Collection[int] | None
    ) -> None:
        self._play = play
        works = {each.work for run in runs for each in (run, run.behind) if each}
        seen = [w for w in works if project_ids is None or w.project_id in project_ids]
        ids = sql.each({work.job_id for work in seen if work.job_id})
        self.jobs = Job.with_deleted.select_related("project").in_bulk(ids)

    def cause(self, run: Played) -> str:
        work, ahead = run.work, self._ahead(run)
        pool = self._play.pools[work.agent_group_id]
        group = f"“{pool.capacity.group}”"
        match run.cause:
            case Cause.OVERLAP:
                start = run.behind.start if run.behind else None
                if start is None or start > run.due:
                    return f"{ahead} will still be waiting for a slot in {group}"
                return f"{ahead} will still be under way"
            case Cause.DEADLINE:
                limit = f" of {format_duration(work.deadline)}" if work.deadline else ""
                return f"its starting deadline{limit} passes behind {ahead}"
            case Cause.QUEUE if work.queue:
                return f"it waits in the queue “{work.queue.name}” behind {ahead}"
            case Cause.BACKLOG:
                return f"it will have {MOST_WAITING} runs waiting already"
            case Cause.REPLACED:
                return "a newer run comes before it has ended"
            case Cause.NO_AGENT:
                return f"no agent of {group} that may run it is taking work now"
            case Cause.PAUSED | Cause.SUPERSEDED if run.pause:
                return _paused(run.pause, is_superseded=run.cause == Cause.SUPERSEDED)
        if work.agent_id:
            return f"the one agent of {group} that may run it will be full"
        return f"the agent group {group} will have no free slot for it"

    def _ahead(self, run: Played) -> str:
        if run.is_behind_itself:
            return "its previous run"
        job = self.jobs.get(run.behind.work.job_id) if run.behind else None
        return f"a run of “{job}”" if job else "another run"


def _paused(pause: Pause, *, is_superseded: bool) -> str:
    name = f"the maintenance window “{pause.name}”" if pause.name else f"a pause by {pause.by}"
    if is_superseded:
        return f"{name} holds it, and then a later time"
    return f"{name} {'holds' if pause.holds else 'covers'} it"


def roughly(seconds: float) -> str:
    step = 60 if seconds < 2 * 3_600 else 3_600
    return words.length(timedelta(seconds=max(1, round(seconds / step)) * step))
