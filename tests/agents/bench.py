"""Takes attempts through a real workshop, with no engine and no database."""

import asyncio
import itertools
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import psutil

from agents.attempt import Attempt
from agents.folder import Folder
from agents.turn import Stop
from agents.workshop import Workshop
from scheduling.messages import Assignment, Grants, Report
from scheduling.specs import OperationSpec, RunRequest
from scheduling.specs.inputs import Inputs, Source

AWKWARD = "$(touch x); '\" ${OTHER} :name &=%20 <é>\\"
CANCEL = Stop("cancelled", "Cancelled by a test.")
DUE_AT = datetime(2030, 3, 29, 23, 30, tzinfo=UTC)  # a Friday, the month's last working day


def sh(command, name="run", **options):
    return {"name": name, "kind": "command", "command": command, **options}


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    return False


@dataclass
class Ended:
    report: Report

    def __getattr__(self, name):
        return getattr(self.report, name)

    @property
    def log(self):
        return "".join(chunk.text for chunk in self.chunks)

    @property
    def states(self):
        return [step.state for step in self.steps]


class Bench:
    def __init__(self, home):
        self.home, self._ids = home, itertools.count(1)
        self._runner, self._folder = asyncio.Runner(), Folder(home / "agent")
        self.workshop = self._runner.run(self._open())

    def run(self, *steps, **options):
        return self.finish(self.start(*steps, **options))

    def start(self, *steps, stopped=False, **options):
        attempt = Attempt(self.assignment(*steps, **options), self.workshop)
        if stopped:
            self.cancel(attempt)
        attempt.task = self._runner.get_loop().create_task(attempt.run())
        return attempt

    def finish(self, attempt):
        self._runner.run(asyncio.wait_for(attempt.task, 60))
        return Ended(attempt.report())

    def cancel(self, attempt, *clean_up):
        async def stop():
            attempt.stop(CANCEL, *clean_up)

        self._runner.run(stop())

    def on_its_loop(self, work):
        return self._runner.run(work)

    def until(self, question):
        """Lets the attempts go on until there is a true answer."""
        deadline = time.monotonic() + 60
        while not (answer := question()):
            assert time.monotonic() < deadline, "it never came true"
            self._runner.run(asyncio.sleep(0.005))
        return answer

    def written(self, name):
        """The line that a step writes to this file in its home."""
        file = self.home / name
        self.until(lambda: file.exists() and file.read_text().endswith("\n"))
        return file.read_text().strip()

    def assignment(
        self, *steps, values=None, inputs=None, request=None, grants=None, run=None, **operation
    ):
        grants = Grants(**grants or {})
        settings = {name: {} for name in values or {}} | operation.pop("settings", {})
        settings |= {name: {"type": "secret"} for name in grants.secrets}
        spec = OperationSpec.parse(
            {"name": "load", "steps": steps, "settings": settings, **operation}
        )
        given = {n: {"text": text, "source": Source.JOB} for n, text in (values or {}).items()}
        given |= {n: {"text": n, "source": Source.JOB, "secret": True} for n in grants.secrets}
        number = next(self._ids)
        facts = {"project": "shop", "environment": "default", "timezone": "UTC"} | (run or {})
        return Assignment(
            attempt_id=number,
            attempt_number=1,
            run_id=number,
            operation=spec.name,
            job="Nightly",
            due_at=DUE_AT,
            definition=spec.to_json(),
            request=RunRequest.parse(request or {}).to_json(),
            inputs=Inputs.parse({"values": given, **(inputs or {})}).to_json(),
            grants=grants,
            **facts,
        )

    def close(self):
        async def close():
            self.workshop.close()

        self._runner.run(close())
        self._runner.close()
        self._folder.close()

    async def _open(self):
        return Workshop(self._folder, 2, lambda urgent: None)
