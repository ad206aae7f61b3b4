"""Prints a run's output, to its end if asked."""

from typing import Any

from django.core.management.base import CommandError, OutputWrapper

from console.management.portable import PortableCommand
from console.management.wire import Progress, goes_on
from scheduling import clock
from scheduling.changes import Listener, Topic
from scheduling.engine import presence
from scheduling.engine.logs import read_log
from scheduling.models import Run, RunState

_SLOW_POLL = 2
# Every run waits for these for a moment.
_PASSING = ("due", "no_slot")


class Follower:
    """The run's output goes to `out`, and whatever Rota has to say about it to `notes`."""

    def __init__(
        self, run: Run, out: OutputWrapper, notes: OutputWrapper, since: Progress | None = None
    ) -> None:
        self.run, self._out, self._notes = run, out, notes
        self._positions = dict(since.positions) if since else {}
        self._last_hindrance = since.hindrance if since else ""

    def print_new_output(self) -> None:
        for attempt in self.run.attempts.order_by("number"):
            if attempt.pk not in self._positions:
                if attempt.number > 1:
                    self.note(f"Attempt {attempt.number}:")
                if attempt.log_pruned:
                    self.note("The output is past its retention, and has been deleted.")
            log = read_log(attempt.pk, after=self._positions.get(attempt.pk, 0))
            self._positions[attempt.pk] = log.end
            self._out.write(log.text, ending="")
        self._out.flush()

    def has_ended(self) -> bool:
        """Prints what is new."""
        # The state is read first: all output is stored by the time that it is final.
        self.run.refresh_from_db()
        self.print_new_output()
        if self.run.is_live:
            self.mention_hindrance()
        return not self.run.is_live

    @property
    def progress(self) -> Progress:
        return Progress(run=self.run.pk, positions=self._positions, hindrance=self._last_hindrance)

    def mention_hindrance(self) -> None:
        hindrance = self._hindrance()
        if hindrance not in ("", self._last_hindrance):
            self.note(hindrance)
        self._last_hindrance = hindrance

    def require_success(self) -> None:
        if self.run.state != RunState.SUCCEEDED:
            raise CommandError(outcome_of(self.run))

    def _hindrance(self) -> str:
        presence.sweep()
        health = presence.health(clock.now())
        absent = [kind for kind in ("scheduler", "agent") if not getattr(health, kind)]
        if absent and (self.run.state == RunState.WAITING or not health.agent):
            return (
                f"No {' or '.join(absent)} is alive, so run {self.run.pk} waits. "
                "`rota serve` starts them."
            )
        return self.run.reason if self.run.reason_code not in _PASSING else ""

    def note(self, text: str) -> None:
        self._notes.write(f"rota: {text}", style_func=str)


class FollowingCommand(PortableCommand):
    """From another machine it gets one look for each call, and so holds no server thread."""

    def conclude(self, follower: Follower) -> None:
        """Called once the run has ended."""
        raise NotImplementedError

    def perform(self, *args: Any, **options: Any) -> Any:
        if "caller" in vars(self) and self.caller.call and (since := self.caller.call.progress):
            run = self.caller.run(since.run)
            return self.follow(Follower(run, self.stdout, self.stderr, since))
        return super().perform(*args, **options)

    def follow(self, follower: Follower) -> None:
        if not self.caller.call:
            _wait_for(follower)
        elif not follower.has_ended():
            self.caller.progress = follower.progress
            return
        self.conclude(follower)


def _wait_for(follower: Follower) -> None:
    try:
        with Listener([Topic.RUNS, Topic.LOGS, Topic.HEALTH]) as listener:
            while not follower.has_ended():
                listener.wait(_SLOW_POLL)
    except KeyboardInterrupt:
        follower.note(goes_on(follower.run.pk))
        raise


def outcome_of(run: Run) -> str:
    return f"Run {run.pk}: {run.get_state_display().lower()}. {run.reason}".strip()
