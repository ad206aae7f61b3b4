"""The scheduler: runs the passes in turn, and sleeps until there is more to do."""

import time
from datetime import datetime
from math import inf

from django.conf import settings

from scheduling import clock, pulse
from scheduling.changes import Listener, Topic
from scheduling.engine import beacon, cues, sql, vitals
from scheduling.engine.admit import admit
from scheduling.engine.chains import give_up_waiting
from scheduling.engine.chores import RETRY_SECONDS, Chore, Pass
from scheduling.engine.clock_steps import ClockSteps
from scheduling.engine.due_jobs import BATCHES
from scheduling.engine.follower import following
from scheduling.engine.notice import Noticer
from scheduling.engine.openings import open_windows
from scheduling.engine.outlook import Outlook, outlook
from scheduling.engine.plan import plan
from scheduling.engine.presence import Presence, sweep
from scheduling.engine.prune import prune
from scheduling.engine.replan import follow_installed_rules
from scheduling.engine.rescue import SILENCE, rescue
from scheduling.engine.stranded import thin_stranded
from scheduling.models import Cue, Process
from scheduling.models.agents import HEARTBEAT

POLL_SECONDS = 5.0
# Busy agents announce runs all the time; turns on their account are at least this far apart.
THROTTLE_SECONDS = 0.05
FIRST_PRUNE_SECONDS = 60.0
PRUNE_SECONDS = 3_600.0
# Longer than a writer that waits for SQLite's lock sleeps between two tries.
PRUNE_BREATHER_SECONDS = 0.12


class Scheduler:
    def __init__(self) -> None:
        self._presence = Presence(Process.Kind.SCHEDULER)
        self._listener = Listener([Topic.PLANNING, Topic.RUNS])
        self._stopping = False
        self._full_batches = 0
        self._stalled = self._leapt = False
        # When a turn last went well, on the monotonic clock.
        self._worked_at = -inf
        self._turn_began = clock.now()
        # A turn plans one batch, so the first runs start while later ones are still due.
        self._passes = [
            Pass("clock", self._begin_turn),
            Pass("rearm", cues.rearm),
            Pass("plan", self._plan),
            Pass("admit", admit),
            Pass("windows", open_windows),
            Pass("stranded", thin_stranded),
        ]
        self._outlook = Pass("outlook", lambda now: outlook(self._turn_began, now))
        self._heartbeat = Chore("heartbeat", self._beat, every=HEARTBEAT.total_seconds())
        self._clock_steps = ClockSteps()
        self._rescue = Chore("rescue", self._rescue_silent, every=HEARTBEAT.total_seconds())
        # After an outage every agent looks silent. They get the usual time to return.
        self._rescue.postpone(SILENCE.total_seconds())
        self._chores = [
            Chore("rules", follow_installed_rules),
            Chore("arrival", self._arrive),
            self._heartbeat,
            self._rescue,
            Chore("chains", give_up_waiting, every=HEARTBEAT.total_seconds()),
        ]

    def run(self) -> None:
        """Until `stop` is called."""
        # Searching a long history is slow, and no due time may wait for it.
        pruning = Chore("prune", prune, every=PRUNE_SECONDS, breather=PRUNE_BREATHER_SECONDS)
        pruning.postpone(FIRST_PRUNE_SECONDS)
        noticing = following(Pass("notice", Noticer().turn), Listener([Topic.RUNS]))
        calling = beacon.calling(settings.ROTA_HEARTBEAT_URL, self.is_working)
        with self._listener, pruning.in_background(), noticing, calling:
            while not self._stopping:
                began = time.monotonic()
                ahead = self.turn()
                # A long line of runs makes turns slow, and must leave the database to the agents.
                self._sleep(ahead, max(THROTTLE_SECONDS, 2 * (time.monotonic() - began)))
        Pass("departure", lambda _: self._presence.leave()).run()

    def stop(self) -> None:
        """Safe in another thread or a signal handler."""
        self._stopping = True
        self._listener.wake()

    def is_working(self) -> bool:
        """False while its loop fails, hangs or cannot write. Safe in another thread."""
        return time.monotonic() - self._worked_at < 3 * POLL_SECONDS

    def turn(self) -> Outlook | None:
        """Returns None if a pass failed."""
        pulse.beat()
        for chore in self._chores:
            chore.run_if_due()
        for each in self._passes:
            each.run()
        # A leap of the clock, too, makes every agent look silent and every attempt overdue.
        if self._heartbeat.failure or self._leapt:
            self._rescue.postpone(SILENCE.total_seconds())
            self._leapt = False
        ahead = self._outlook.run()
        sound = not any(each.failure for each in self._passes)
        self._take_stock(sound)
        return ahead if sound and isinstance(ahead, Outlook) else None

    def _take_stock(self, sound: bool) -> None:
        self._worked_at = time.monotonic() if sound and not self._heartbeat.failure else -inf
        # On a full disk a heartbeat may still fit where a new run does not.
        stalled = any(vitals.keeps_failing(each.name) for each in self._passes)
        if stalled != self._stalled:
            self._stalled = stalled
            self._heartbeat.postpone(0)

    def _sleep(self, ahead: Outlook | None, throttle: float) -> None:
        start = time.monotonic()
        end = start + RETRY_SECONDS
        if ahead:
            chore_due = min(chore.due for chore in self._chores)
            end = min(start + ahead.seconds_to_next, start + POLL_SECONDS, chore_due)
        while not self._stopping:
            heard = self._listener.wait(end - time.monotonic())
            if ahead and Topic.PLANNING in heard:
                return
            if ahead and ahead.follows_runs and Topic.RUNS in heard:
                end = min(end, start + throttle)
            if time.monotonic() >= end:
                return

    def _plan(self, now: datetime) -> None:
        most = BATCHES[min(self._full_batches, len(BATCHES) - 1)]
        self._full_batches = self._full_batches + 1 if plan(now, most=most) == most else 0

    def _begin_turn(self, now: datetime) -> None:
        self._turn_began = now
        self._note_leap(now)

    def _rescue_silent(self, now: datetime) -> None:
        self._note_leap(now)
        if not self._leapt:
            rescue(now)

    def _note_leap(self, now: datetime) -> None:
        self._leapt |= self._clock_steps.has_leapt(now)

    def _arrive(self, now: datetime) -> None:
        sweep()
        # Under the lock, so that of two schedulers starting together exactly one is first.
        with sql.engine_lock():
            alone = not Process.objects.alive(now).filter(kind=Process.Kind.SCHEDULER).exists()
            self._presence.arrive(now)
            if alone:
                cues.fire(Cue.objects.filter(kind=Cue.Kind.SCHEDULER_START), now)

    def _beat(self, now: datetime) -> None:
        self._presence.beat(now, vitals=vitals.report(), stalled=self._stalled)
        sweep()
