import json

import pytest

from scheduling.actions.jobs import delete_jobs
from scheduling.changes import Listener
from scheduling.models import Attempt, Run
from tests.support.factories import ADMIN, make_job, make_operation, make_process, tick

pytestmark = pytest.mark.django_db


@pytest.fixture
def meanwhile(monkeypatch):
    """Does one of these each time that a command waits."""

    def script(*deeds):
        remaining = iter(deeds)
        monkeypatch.setattr(Listener, "wait", lambda *_: next(remaining)())

    return script


def test_run_prints_the_number_and_says_that_nothing_is_alive(rota):
    make_operation("load", settings={"SIZE": {"type": "integer"}}, profiles={"big": {}})
    options = ["--profile=big", "--set=SIZE=5", "--env=default"]
    result = rota("run", "warehouse/load", *options)
    run = Run.objects.get()
    assert (result.code, result.out) == (0, f"{run.pk}\n")
    assert "No scheduler or agent is alive" in result.err
    assert (run.asked.profile, run.settled.values["SIZE"].text) == ("big", "5")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["load"], "Expected PROJECT/OPERATION"),
        (["warehose/load"], "Did you mean “warehouse”?"),
        (["warehouse/lod"], "Did you mean “load”?"),
        (["warehouse/load", "--env=moon"], "no environment “moon”"),
        (["warehouse/load", "--set=SIZE"], "NAME=VALUE"),
    ],
)
def test_run_refuses_what_it_cannot_find(rota, arguments, cause):
    make_operation("load")
    result = rota("run", *arguments)
    assert result.code == 2
    assert cause in result.err
    assert not Run.objects.exists()


def test_waiting_prints_output_once_and_exits_with_0(rota, agent, meanwhile):
    make_operation("load")
    make_process("scheduler")

    def start():
        tick()
        agent.exchange([agent.report(*agent.claim(), "running", "hello\n")])

    meanwhile(start, tick, agent.finish)
    assert rota("run", "warehouse/load", "--wait") == (0, "hello\n", "")


def test_waiting_for_a_failure_exits_with_1_and_the_reason(rota, agent, meanwhile):
    make_operation("load")
    meanwhile(lambda: None, lambda: agent.work("failed", "oops", "It exited with 3."))
    result = rota("run", "warehouse/load", "--wait")
    assert (result.code, result.out) == (1, "oops")
    assert result.err.count("No scheduler is alive") == 1
    assert result.err.endswith("failed. It exited with 3.")


def test_logs_prints_what_there_is_or_follows_to_the_end(rota, agent, meanwhile):
    make_operation("load")
    number = rota("run", "warehouse/load").out.strip()
    assert "waiting" in rota("logs", number).err
    meanwhile(lambda: agent.work("failed", "é\n", "It failed."))
    assert rota("logs", number, "--follow")[:2] == (0, "é\n")
    assert rota("logs", number) == (0, "é\n", "")
    Attempt.objects.update(log_pruned=True)
    assert "has been deleted" in rota("logs", number).err
    assert rota("logs", 10**30).code == 2


def test_cancel_ends_a_waiting_run_and_stops_a_running_one(rota, agent):
    make_operation("load")
    first, second = (rota("run", "warehouse/load").out.strip() for _ in range(2))
    tick()
    agent.claim()
    assert rota("cancel", second).out == f"Run {second} is cancelled.\n"
    assert rota("cancel", first).out == f"Run {first} is being stopped.\n"
    assert Run.objects.get(pk=first).stop_reason
    assert rota("cancel", second) == (2, "", f"Run {second} has already ended.")


def test_runs_are_listed_newest_first_and_filtered(rota, agent, clock):
    job = make_job("hourly")
    clock.set("09:00")
    agent.work("failed", reason="Two\nlines.")
    rota("run", "warehouse/hourly")
    delete_jobs([job.pk], by=ADMIN)

    def listed(*options):
        return json.loads(rota("runs", "--json", *options).out)

    manual, scheduled = listed("--project=warehouse", "--operation=hourly")
    assert (manual["job"], manual["state"], manual["started_at"]) == (None, "waiting", None)
    assert (scheduled["job"], scheduled["due_at"]) == ("hourly", "2030-03-04T09:00:00+00:00")
    assert listed("--job=hourly") == listed("--state=failed") == [scheduled]
    assert listed("--limit=1") == [manual]
    assert rota("runs").out.splitlines()[2].endswith("Two lines.")
    assert rota("runs", "--job=horly").code == rota("runs", "--limit=-1").code == 2


@pytest.mark.parametrize("count", [1, 20])
def test_listing_takes_no_query_per_run(rota, clock, count, django_assert_num_queries):
    for number in range(count):
        make_job(f"job {number}")
    clock.set("09:00")
    tick()
    rota("runs")
    with django_assert_num_queries(4):
        assert len(rota("runs").out.splitlines()) == count + 1
