"""The agent's loop, with a stand-in for the engine."""

import asyncio
import resource
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from agents.agent import Agent
from agents.folder import Folder
from agents.outbox import Outbox
from scheduling.messages import Chunk, Orders, Report
from tests.agents.bench import sh

NOW = datetime(2030, 1, 1, tzinfo=UTC)


class Engine:
    def __init__(self, *assignments):
        self.waiting, self.reports = list(assignments), []

    def greet(self, hello, stored, on_work):
        pass

    def exchange(self, message):
        self.reports += message.reports
        given, self.waiting = self.waiting, []
        return Orders(datetime.now(UTC), given, {})

    def close(self):
        pass


def work(path, engine, until):
    async def working():
        agent = Agent(engine, folder, 1_000)
        running = asyncio.create_task(agent.run())
        while not until():
            await asyncio.sleep(0.01)
        agent.leave(timedelta(seconds=0.1))
        await running

    with closing(Folder(path)) as folder:
        asyncio.run(asyncio.wait_for(working(), 60))


@pytest.fixture
def few_open_files():
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (512, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_hundreds_of_runs_at_once_overflow_nothing(bench, tmp_path, few_open_files):
    engine = Engine(*(bench.assignment(sh("true")) for _ in range(500)))
    work(tmp_path, engine, lambda: sum(bool(r.finished_at) for r in engine.reports) == 500)
    assert {report.state for report in engine.reports} <= {"running", "succeeded"}


def test_output_is_reported_as_it_comes_and_patience_has_an_end(bench, tmp_path):
    engine = Engine(bench.assignment(sh("echo early; sleep 300")))
    work(tmp_path, engine, lambda: any(report.chunks for report in engine.reports))
    *progress, last = engine.reports
    assert [chunk.text for report in progress for chunk in report.chunks] == ["early\n"]
    assert (last.state, last.reason) == ("cancelled", "Cancelled: its agent was shut down.")


def test_a_result_that_comes_during_a_delivery_is_still_to_be_delivered(tmp_path):
    folder = Folder(tmp_path)
    outbox = Outbox(folder)
    outbox.add([Report(1, NOW, chunks=[Chunk(0, 0, NOW, "a")])])
    sent = outbox.reports
    outbox.add([Report(1, NOW, "succeeded", finished_at=NOW, chunks=[Chunk(1, 0, NOW, "b")])])
    outbox.keep_results()
    outbox.delivered(sent)
    (tmp_path / "results/2.json").write_text("damaged")
    assert folder.kept() == outbox.reports
    assert [chunk.text for chunk in outbox.reports[0].chunks] == ["a", "b"]
    outbox.delivered(outbox.reports)
    assert folder.kept() == outbox.reports == []
    folder.close()
