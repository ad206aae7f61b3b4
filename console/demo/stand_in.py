"""Stands in for the agent while history is generated: it reports what the script says."""

from collections.abc import Generator, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings

from agents.brief import Brief
from agents.folder import Folder
from console.demo.script import Script
from scheduling import clock
from scheduling.engine.exchange import exchange, greet
from scheduling.engine.presence import Presence
from scheduling.messages import (
    Assignment,
    Child,
    ChildNews,
    Chunk,
    Exchange,
    Hello,
    Report,
    StepResult,
)
from scheduling.models import Process
from scheduling.models.runs import LIVE_STATES
from scheduling.specs.steps import OperationStep, Step

_CAPACITY = 4
_MOMENT = timedelta(milliseconds=40)


class _Performance:
    """One attempt. It sleeps until `wakes_at`, or until there is `news` of its child."""

    def __init__(self, assignment: Assignment, script: Script) -> None:
        self._brief, self._script = Brief(assignment), script
        self._at, self._printed = clock.now(), 0
        self.report = Report(assignment.attempt_id, self._at)
        self.report.steps = [StepResult(step.name) for step in self._brief.steps]
        self.child: Child | None = None
        self.news: ChildNews | None = None
        self._stops = self._perform()
        self.wakes_at: datetime | None = self._at

    def go_on(self) -> None:
        if self.news or (self.wakes_at and self.wakes_at <= clock.now()):
            self.wakes_at = next(self._stops, None)

    def _perform(self) -> Iterator[datetime | None]:
        report, brief = self.report, self._brief
        for index, (step, result) in enumerate(zip(brief.steps, report.steps, strict=True)):
            profile = brief.operation.profiles.get(brief.request.profile or "")
            left_out = profile and step.name in profile.skip_steps
            if done := brief.inputs.done.get(step.name):
                result.state, result.reason = done.state, "As in an earlier attempt."
            elif report.reason and not step.always:
                result.state, result.reason = "skipped", "An earlier step failed."
            elif left_out or not brief.allows(step, report.steps):
                result.state = "skipped"
            else:
                result.state, result.started_at = "succeeded", self._at
                if isinstance(step, OperationStep):
                    result.child_run_id = yield from self._wait_for_child(index, step)
                else:
                    self._act(index, step, result)
                result.finished_at = self._at
        yield self._at
        report.state = "failed" if report.reason else "succeeded"
        report.finished_at = self._at

    def _act(self, index: int, step: Step, result: StepResult) -> None:
        scene = self._script.scene(self._brief, step)
        lines = scene.output.removesuffix("\n").split("\n")
        for line in lines:
            self._at = max(self._at, min(self._at + scene.takes / len(lines), self._script.end))
            self.report.chunks.append(Chunk(self._printed, index, self._at, f"{line}\n"))
            self._printed += len(line.encode()) + 1
        result.exit_code = int(scene.fails) if step.kind == "command" else None
        if scene.fails:
            result.state, result.reason = "failed", "The command exited with code 1."
            self.report.reason_code = "failed"
            self.report.reason = f"Step “{step.name}” failed. {result.reason}"

    def _wait_for_child(
        self, index: int, step: OperationStep
    ) -> Generator[datetime | None, None, int | None]:
        yield self._at
        self.child = Child(self.report.attempt_id, index, step.operation, step.profile, {})
        yield None
        assert self.news is not None
        run_id, self.child, self.news, self._at = self.news.run_id, None, None, clock.now()
        return run_id


class StandIn:
    def __init__(self, script: Script) -> None:
        # With the real agent's identity, so that it takes this one's place afterwards.
        folder = Folder(Path(settings.ROTA_HOME, "agent"))
        folder.close()
        self._id = greet(Hello(folder.identity, "demo", _CAPACITY, ""), [], clock.now())
        self._presence = Presence(Process.Kind.AGENT)
        self._presence.arrive(clock.now(), self._id)
        self._script = script
        self._held: dict[int, _Performance] = {}

    def beat(self) -> None:
        self._presence.beat(clock.now())

    def work(self) -> datetime | None:
        """One exchange with the engine. Returns when the next is needed."""
        for each in self._held.values():
            each.go_on()
        ended = [each.report for each in self._held.values() if each.report.finished_at]
        for report in ended:
            del self._held[report.attempt_id]
        children = [each.child for each in self._held.values() if each.child]
        message = Exchange(ended, set(self._held), _CAPACITY, children)
        orders = exchange(self._id, self._presence.token, message, clock.now())
        for assignment in orders.assignments:
            self._held[assignment.attempt_id] = begun = _Performance(assignment, self._script)
            begun.go_on()
        for news in orders.children:
            if news.state not in LIVE_STATES:
                self._held[news.attempt_id].news = news
        if ended or any(news.state != "running" for news in orders.children):
            return clock.now() + _MOMENT
        return min((each.wakes_at for each in self._held.values() if each.wakes_at), default=None)

    def leave(self) -> None:
        self._presence.leave()
