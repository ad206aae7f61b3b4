"""What a job that is being edited would meet, and when it would meet nothing."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from scheduling.forecast.play import EFFORT, Play
from scheduling.forecast.work import Cause, Played, Work
from scheduling.forecast.workload import Workload
from scheduling.recurrence.moved import timing_of

_DAY = timedelta(days=1)
# How long before the job's next time the play begins. Dense work allows only the shorter.
_RUN_UPS = (_DAY, timedelta(hours=1), timedelta(minutes=5))
_QUARTER = 900
_OWN_DOING = (Cause.REPLACED, Cause.BACKLOG)


class Advice(NamedTuple):
    play: Play
    # Its first run that is late or dropped or, if there is none, its first.
    run: Played
    is_troubled: bool
    free_at: float | None


def advise(workload: Workload, draft: Work, now: datetime) -> Advice | None:
    """About a day of its times. None if it has none, or there is too much work to play."""
    if (first := timing_of(draft.timing_json, draft.moves).next_after(now)) is None:
        return None
    draft.next_due = first.timestamp()
    jobs = {pk: work for pk, work in workload.jobs.items() if pk != draft.job_id} | {0: draft}
    for start in dict.fromkeys(max(now, first - run_up) for run_up in _RUN_UPS):
        # Only the first try can start now, so it alone uses the live runs up.
        live = workload.live if start == now else []
        trial = replace(workload, jobs=jobs, live=live)
        trial.chains = {w: ids for w, ids in workload.chains.items() if w.job_id != draft.job_id}
        trial.copies = [copy for copy in workload.copies if copy[0].job_id != draft.job_id]
        play = Play(trial, start, first + _DAY, EFFORT / 3)
        own = [run for run in play.runs if run.work is draft]
        troubled = [run for run in own if run.is_dropped or run.is_late(play.horizon)]
        if troubled:
            return Advice(play, troubled[0], True, _free_time(play, troubled[0]))
        if own and own[0].start is not None:
            return Advice(play, own[0], False, None)
    return None


def _free_time(play: Play, run: Played) -> float | None:
    """The next quarter hour at which it would find room in its lane, its queue and its group."""
    draft = run.work
    pool = play.pools[draft.agent_group_id]
    if (
        run.is_behind_itself or run.cause in _OWN_DOING or not pool.can_serve(draft)
    ):  # another time would not help
        return None
    first = (run.due // _QUARTER + 1) * _QUARTER
    quarters = max(0, int(-(-(play.horizon - first) // _QUARTER)))
    in_lane, in_queue, in_group, on_agent = ([0] * quarters for _ in range(4))
    for other in {*play.workload.live, *play.runs}:
        work = other.work
        if work is draft or (other.is_dropped and other.start is None):
            continue
        end = max(play.horizon if other.end is None else other.end, other.due + 1)
        since, until = (int(-(-(at - first) // _QUARTER)) for at in (other.due, end))
        for index in range(max(0, since), min(quarters, until)):
            in_lane[index] += work.lane == draft.lane and draft.overlap != "allow"
            in_queue[index] += work.queue == draft.queue
            in_group[index] += work.agent_group_id == draft.agent_group_id
            on_agent[index] += work.agent_id == draft.agent_id
    width = play.workload.widths.get(draft.queue, 1) if draft.queue else None
    for index in range(quarters):
        at = first + index * _QUARTER
        if (
            not in_lane[index]
            and (width is None or in_queue[index] < width)
            and in_group[index] < pool.slots_for(draft)
            and (draft.agent_id is None or on_agent[index] < pool.capacity.agents[draft.agent_id])
            and not play.pauses_at(draft, at)
        ):
            return at
    return None
