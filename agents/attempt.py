"""Takes one attempt through its steps."""

import asyncio
import logging
import math
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from agents.brief import Brief
from agents.log import Log
from agents.masking import masker_of
from agents.steps import RUNNERS
from agents.steps.outputs import accept_outputs
from agents.turn import Outcome, Stop, Turn
from agents.workshop import Workshop
from scheduling.messages import CLEAN_UP, Assignment, Report, StepResult
from scheduling.shapes import format_duration
from scheduling.specs.operation import Stage
from scheduling.specs.steps import Step
from scheduling.specs.steps.order import stages_of

_LONGEST_REASON = 1_000

logger = logging.getLogger("rota.agent")


class Attempt:
    def __init__(self, assignment: Assignment, workshop: Workshop) -> None:
        self.turns: dict[int, Turn] = {}
        self._assignment, self._workshop = assignment, workshop
        self._report = Report(assignment.attempt_id, workshop.now())
        self._log = Log()
        self._secrets = list(assignment.grants.secrets.values()) if assignment.grants else []
        self._moved_on = False
        # Why it was stopped, and the first failure that counts.
        self._stop: Stop | None = None
        self._failure: Stop | None = None
        self._deadline = math.inf
        self._timer: asyncio.TimerHandle | None = None
        self._out_of_time = False

    @property
    def ended(self) -> bool:
        return self._report.finished_at is not None

    @property
    def has_news(self) -> bool:
        return self._moved_on or self._log.ready

    @property
    def needs_a_slot(self) -> bool:
        """Not while it does nothing but wait for other runs."""
        return not self.turns or any(turn.child is None for turn in self.turns.values())

    def report(self) -> Report:
        self._moved_on = False
        if starts := [each.started_at for each in self._report.steps if each.started_at]:
            self._report.started_at = min(starts)
        report = self._report
        if not self.ended:  # it goes on changing while the link reads it
            report = replace(report, steps=list(map(replace, report.steps)))
        report.chunks = self._log.take()
        return report

    def moved_on(self) -> None:
        self._moved_on = True
        self._workshop.changed(self.ended)

    def stop(self, cause: Stop, clean_up: timedelta = CLEAN_UP) -> None:
        """Stops what runs now. Steps that always run have `clean_up` to do so."""
        if self._stop is None:
            self._stop = cause
            self._allow(clean_up)
            for turn in self.turns.values():
                turn.stop(cause)
        elif time.monotonic() + clean_up.total_seconds() < self._deadline:
            self._allow(clean_up)

    async def run(self) -> None:
        try:
            self._brief = Brief(self._assignment)
            await self._run_stages()
        except Exception as error:  # whatever goes wrong, the run must end and say so
            self._failure = Stop("failed", self._own_fault(error))
        if self._timer:
            self._timer.cancel()
        if self._failure:
            self._report.state, self._report.reason = self._failure
            self._report.reason_code = self._report.state
        else:
            self._report.state = "succeeded"
        self._report.finished_at = self._workshop.now()
        self.moved_on()

    async def _run_stages(self) -> None:
        steps, operation = self._brief.steps, self._brief.operation
        self._report.steps = [StepResult(step.name) for step in steps]
        self._report.started_at = self._workshop.now()
        if self._stop is None:
            self._allow(operation.timeout)
        for stage in stages_of(steps):
            waiting = iter(stage)
            if len(stage) == 1:
                await self._work_through(waiting)
                continue
            limit = operation.stages.get(steps[stage[0]].stage or "", Stage()).limit
            await asyncio.gather(*(self._work_through(waiting) for _ in stage[:limit]))
        if any(step.kind == "email" for step in steps):
            for rows in Path(self._workshop.scratch).glob(f"{self._assignment.attempt_id}.*"):
                rows.unlink()

    async def _work_through(self, indexes: Iterator[int]) -> None:
        for index in indexes:
            step, result = self._brief.steps[index], self._report.steps[index]
            if done := self._brief.inputs.done.get(step.name):
                result.state, result.exit_code = done.state, done.exit_code
                is_retry = self._assignment.attempt_number > 1
                earlier = "an earlier attempt" if is_retry else "the run that was restarted"
                result.reason, result.outputs = f"As in {earlier}.", done.outputs
                self._brief.values |= done.outputs
                continue
            try:
                if why_not := self._why_not(step):
                    result.state, result.reason = "skipped", why_not
                    continue
            except ValueError as error:
                self._settle(step, result, Stop("failed", f"Its condition is faulty: {error}."))
                continue
            await self._take_turn(index, step, result)

    def _why_not(self, step: Step) -> str:
        profile = self._brief.request.profile
        if profile and step.name in self._brief.operation.profiles[profile].skip_steps:
            return f"The profile “{profile}” skips it."
        if self._stop:
            self._failure = self._failure or self._stop
            if self._out_of_time or not step.always:
                return "The run was stopped before it."
        if self._failure and not step.always:
            return "An earlier step failed."
        allowed = self._brief.allows(step, self._report.steps)
        return "" if allowed else f"Its condition does not hold: {step.when}"

    async def _take_turn(self, index: int, step: Step, result: StepResult) -> None:
        own = time.monotonic() + step.timeout.total_seconds() if step.timeout else math.inf
        deadline, timer, masker = min(own, self._deadline), None, masker_of(self._secrets)
        turn = Turn(self._workshop, self._brief, index, result, self._log, masker, deadline)
        if step.timeout:
            late = Stop("timed_out", f"It took longer than {format_duration(step.timeout)}.")
            timer = asyncio.get_running_loop().call_at(own, turn.stop, late)
        self.turns[index] = turn
        result.state, result.started_at = "running", self._workshop.now()
        self.moved_on()
        outcome = await self._perform(step, turn)
        del self.turns[index]
        if timer:
            timer.cancel()
        turn.flush()
        result.finished_at, result.exit_code = self._workshop.now(), outcome.exit_code
        result.outputs = {name: masker.mask(text) for name, text in outcome.outputs.items()}
        self._brief.values |= outcome.outputs
        failure = Stop("failed", outcome.failure) if outcome.failure else None
        self._settle(step, result, turn.stopped or failure)

    async def _perform(self, step: Step, turn: Turn) -> Outcome:
        outcome = Outcome()
        try:
            outcome = await RUNNERS[step.kind](step, turn)
            outcome.outputs = accept_outputs(outcome.outputs, self._brief)
        except (OSError, ValueError) as error:
            return Outcome(outcome.failure or str(error), outcome.exit_code)
        except Exception as error:  # its neighbours and the clean-up must still be seen through
            return Outcome(self._own_fault(error))
        return outcome

    def _own_fault(self, error: Exception) -> str:
        logger.exception("Run %s could not be carried out", self._assignment.run_id)
        return f"The agent could not carry it out ({type(error).__name__}): see its log."

    def _settle(self, step: Step, result: StepResult, fault: Stop | None) -> None:
        self.moved_on()
        if fault is None:
            result.state = "succeeded"
            return
        # Masked before it is cut short, and fit for any database's text.
        reason = masker_of(self._secrets).mask(fault.reason)[:_LONGEST_REASON].replace("\0", "␀")
        result.state, result.reason = fault.state, reason.encode(errors="replace").decode()
        if fault is self._stop:
            self._failure = self._failure or fault
        elif not step.continue_on_failure:
            verb = "timed out" if fault.state == "timed_out" else "failed"
            cause = Stop(fault.state, f"Step “{step.name}” {verb}. {result.reason}")
            self._failure = self._failure or cause

    def _allow(self, duration: timedelta) -> None:
        if self._timer:
            self._timer.cancel()
        self._deadline = time.monotonic() + duration.total_seconds()
        self._timer = asyncio.get_running_loop().call_at(self._deadline, self._time_up)

    def _time_up(self) -> None:
        if self._stop is None:
            limit = format_duration(self._brief.operation.timeout)
            return self.stop(Stop("timed_out", f"Timed out: it took longer than {limit}."))
        self._out_of_time = True
        for turn in self.turns.values():
            turn.stop(self._stop)
        return None
