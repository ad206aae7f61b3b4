"""Plays a workload from one event to the next, as the scheduler and the agents would."""

from datetime import datetime, timedelta
from heapq import heappop, heappush
from itertools import count
from math import inf

from scheduling.engine.live_runs import turn_for_a_slot
from scheduling.forecast.arrivals import Arrivals
from scheduling.forecast.gates import Gate, gates_for
from scheduling.forecast.pools import Pool
from scheduling.forecast.work import Cause, Played, Work
from scheduling.forecast.workload import Workload
from scheduling.models import Origin, Pause
from scheduling.models.runs import AUTOMATIC
from scheduling.recurrence.units import EPOCH

# Effort is counted in uncontested runs, so that how far a forecast looks is repeatable.
EFFORT = 80_000
_PER_INSTANT, _PER_TIMING, _PER_CONTEST, _PER_RIVAL = 0.5, 8, 4, 0.5


class Play:
    """`runs` and `pools` hold the outcome, up to `horizon`: `end`, unless the effort ran out."""

    def __init__(
        self, workload: Workload, start: datetime, end: datetime, effort: float = EFFORT
    ) -> None:
        self.workload, self.start, self.end = workload, start.timestamp(), end.timestamp()
        self.runs: list[Played] = []
        self.pools = {pk: Pool(capacity) for pk, capacity in workload.capacities.items()}
        self._arrivals = Arrivals(workload, self.start)
        self._gates = gates_for({*workload.jobs.values(), *(run.work for run in workload.live)})
        pauses = workload.pauses(start, end)
        self._pauses = {work: own for work in self._gates if (own := pauses.of(work))}
        self._timers: list[tuple[float, int, Played | Gate]] = []
        self._order = count()
        self._stirred: dict[Gate, None] = {}
        self._held: dict[Work, Played] = {}
        self._busy_pools: set[Pool] = set()
        self._effort = effort
        self._now = self.start
        self._resume()
        while self._now < self.end and self._effort > _PER_TIMING * self._arrivals.timings_read:
            self._turn()
            self._now = min(self._arrivals.next_at, self._timers[0][0] if self._timers else inf)
        self.horizon = min(self._now, self.end)

    def _resume(self) -> None:
        for run in self.workload.live:
            gate = self._gates[run.work]
            if run.start is not None:
                gate.admitted.append(run)
                # One that is past its usual duration is taken to be about to end.
                self._begin(run, run.start, max(self._now, run.start + run.work.seconds))
                continue
            self.runs.append(run)
            if not self.pools[run.work.agent_group_id].can_serve(run.work):
                run.is_dropped, run.cause = True, Cause.NO_AGENT
            elif run.is_admitted:
                self._admit(run, gate)
            else:
                self._line_up(run, gate)

    def _turn(self) -> None:
        self._effort -= _PER_INSTANT
        while self._timers and self._timers[0][0] <= self._now:
            subject = heappop(self._timers)[2]
            if isinstance(subject, Gate):
                self._stirred[subject] = None
            elif not subject.is_dropped:
                self._leave(subject)
        for run in self._arrivals.due(self._now):
            self._arrive(run)
        while self._stirred:
            self._decide(self._stirred.popitem()[0])
        for pool in self._busy_pools:
            for run in pool.claims():
                self._claim(run)
            pool.steps.append((self._now, pool.demand))
        self._busy_pools.clear()

    def _arrive(self, run: Played) -> None:
        work, gate = run.work, self._gates[run.work]
        self._effort -= 1
        covering = self.pauses_at(work, self._now) if self._pauses else ()
        if skipping := [pause for pause in covering if not pause.holds]:
            # Times in a pause with no end are no news.
            ends = [pause.ends_at.timestamp() for pause in skipping if pause.ends_at]
            if len(ends) == len(skipping):
                self.runs.append(run)
                run.is_dropped, run.cause, run.pause = True, Cause.PAUSED, skipping[0]
                self._arrivals.follow(run, max(ends))
            return
        self.runs.append(run)
        if not self.pools[work.agent_group_id].can_serve(work):
            run.is_dropped, run.cause = True, Cause.NO_AGENT
            return
        if covering and run.origin == Origin.SCHEDULED:
            run.origin = Origin.HELD
        self._line_up(run, gate)

    def _line_up(self, run: Played, gate: Gate) -> None:
        if run.origin == Origin.HELD and not run.copy:  # a job has one held run: its latest
            old, self._held[run.work] = self._held.get(run.work), run
            if old and not (old.is_admitted or old.is_dropped):
                old.is_dropped, old.cause = True, Cause.SUPERSEDED
                gate.waiting.remove(old)
        gate.waiting.append(run)
        self._stirred[gate] = None

    def _decide(self, gate: Gate) -> None:
        free = [run for run in gate.waiting if not (self._pauses and self._is_held(run, gate))]
        if not free:
            return
        if len(gate.waiting) == 1 and not gate.admitted and free[0].live is None:
            self._admit(gate.waiting.pop(), gate)
            return
        self._effort -= _PER_CONTEST + _PER_RIVAL * (len(gate.waiting) + len(gate.admitted))
        now = EPOCH + timedelta(0, self._now)
        decided = list(gate.decide(free, self.workload.widths, now))
        gate.waiting = [run for run in gate.waiting if not (run.is_dropped or run.is_admitted)]
        for run in decided:
            if not run.is_dropped:
                self._admit(run, gate)
            elif run.is_admitted:
                self._leave(run)
            else:
                run.end = self._now
                self._arrivals.follow(run, self._now)
        for run in gate.waiting:
            start_by = run.as_live().start_by if self._now in (run.due, self.start) else None
            if start_by and start_by > now:
                self._at(start_by.timestamp(), gate)

    def _admit(self, run: Played, gate: Gate) -> None:
        run.is_admitted = True
        gate.admitted.append(run)
        ready_at = run.due
        if run.work.priority or run.due < self._now:
            live, now = run.as_live(), EPOCH + timedelta(0, self._now)
            ready_at = turn_for_a_slot(live.due_at, live.priority, now).timestamp()
        pool = self.pools[run.work.agent_group_id]
        pool.offer(run, ready_at)
        self._busy_pools.add(pool)

    def _claim(self, run: Played) -> None:
        gate = self._gates[run.work]
        if run.due < self._now:
            run.held_up(Cause.NO_SLOT)
            if self._pauses and self._is_held(run, gate):
                gate.admitted.remove(run)
                run.is_admitted = False
                gate.waiting.append(run)
                return
        self._begin(run, self._now, self._now + run.work.seconds)

    def _begin(self, run: Played, start: float, end: float) -> None:
        run.start, run.end = start, end
        if run.live:
            run.live.started_at = EPOCH + timedelta(0, start)
        pool = self.pools[run.work.agent_group_id]
        pool.occupy(run.work)
        self._busy_pools.add(pool)
        self._at(end, run)

    def _leave(self, run: Played) -> None:
        """For an admitted run that ends, or is replaced."""
        gate, pool = self._gates[run.work], self.pools[run.work.agent_group_id]
        gate.admitted.remove(run)
        run.end = self._now
        if run.start is None:
            pool.demand -= 1
        else:
            pool.occupy(run.work, -1)
        self._busy_pools.add(pool)
        if gate.waiting:
            self._stirred[gate] = None
        self._arrivals.follow(run, self._now)

    def _is_held(self, run: Played, gate: Gate) -> bool:
        """If so, its gate is looked at again when the pause ends."""
        if run.origin not in AUTOMATIC or not (covering := self.pauses_at(run.work, self._now)):
            return False
        pause = covering[0]
        if run.pause is not pause and pause.ends_at:
            self._at(pause.ends_at.timestamp(), gate)
        run.cause, run.pause = Cause.PAUSED, pause
        return True

    def pauses_at(self, work: Work, at: float) -> list[Pause]:
        if not (pauses := self._pauses.get(work)):
            return []
        self._effort -= len(pauses) / 50
        instant = EPOCH + timedelta(0, at)
        return [pause for pause in pauses if pause.covers(instant)]

    def _at(self, when: float, subject: Played | Gate) -> None:
        heappush(self._timers, (when, next(self._order), subject))
