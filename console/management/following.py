"""Prints a run's output, to its end if asked."""

from django.core.management.base import CommandError, OutputWrapper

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

    def __init__(self, run: Run, out: OutputWrapper, notes: OutputWrapper) -> None:
        self._run, self._out, self._notes = run, out, notes
        self._positions: dict[int, int] = {}
        self._last_hindrance = ""

    def print_new_output(self) -> None:
        for attempt in self._run.attempts.order_by("number"):
            if attempt.pk not in self._positions:
                if attempt.number > 1:
                    self.note(f"Attempt {attempt.number}:")
                if attempt.log_pruned:
                    self.note("The output is past its retention, and has been deleted.")
            log = read_log(attempt.pk, after=self._positions.get(attempt.pk, 0))
            self._positions[attempt.pk] = log.end
            self._out.write(log.text, ending="")
        self._out.flush()

    def follow(self) -> None:
        """Returns when the run has ended."""
        with Listener([Topic.RUNS, Topic.LOGS, Topic.HEALTH]) as listener:
            while True:
                # The state is read first: all output is stored by the time that it is final.
                self._run.refresh_from_db()
                self.print_new_output()
                if not self._run.is_live:
                    return
                self.mention_hindrance()
                listener.wait(_SLOW_POLL)

    def mention_hindrance(self) -> None:
        hindrance = self._hindrance()
        if hindrance not in ("", self._last_hindrance):
            self.note(hindrance)
        self._last_hindrance = hindrance

    def require_success(self) -> None:
        if self._run.state != RunState.SUCCEEDED:
            raise CommandError(outcome_of(self._run))

    def _hindrance(self) -> str:
        presence.sweep()
        health = presence.health(clock.now())
        absent = [kind for kind in ("scheduler", "agent") if not getattr(health, kind)]
        if absent and (self._run.state == RunState.WAITING or not health.agent):
            return (
                f"No {' or '.join(absent)} is alive, so run {self._run.pk} waits. "
                "`rota serve` starts them."
            )
        return self._run.reason if self._run.reason_code not in _PASSING else ""

    def note(self, text: str) -> None:
        self._notes.write(f"rota: {text}", style_func=str)


def outcome_of(run: Run) -> str:
    return f"Run {run.pk}: {run.get_state_display().lower()}. {run.reason}".strip()
