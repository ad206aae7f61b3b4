import os
import signal
import socket

import psutil
import pytest

from tests.agents.bench import is_alive
from tests.support.service import eventually

one_database = pytest.mark.one_database


def all_end(processes):
    return eventually(lambda: not any(is_alive(process.pid) for process in processes))


def refusal(done):
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line


def test_killed_processes_come_back_and_the_agents_run_is_lost_with_its_steps(held):
    service = held.service
    names = "web", "scheduler", "agent"
    for child in [service.child(name) for name in names]:
        child.kill()
    all_end(held.processes)
    held.let_go()
    held.ask()
    lost, later = held.ended()
    assert (lost["state"], later["state"]) == ("lost", "succeeded")
    assert "its agent stopped" in lost["reason"]
    eventually(service.is_up)
    for name in names:
        assert f"The {name} process was ended by signal 9" in service.output
    assert service.rota("logs", later["id"]).stdout == "a\0b\ufffd\n"


@one_database
def test_capacity_is_respected_and_a_second_agent_is_refused(held):
    held.ask()
    assert "Another agent is using the folder" in refusal(held.service.rota("agent"))
    assert [run["state"] for run in held.service.runs()] == ["waiting", "running"]
    held.let_go()
    first, second = held.ended()
    assert first["finished_at"] <= second["started_at"]


@one_database
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_stopping_waits_for_what_runs_and_starts_no_more(held, number):
    service = held.service
    held.ask()
    os.killpg(service.process.pid, number)
    eventually(lambda: "Waiting up to 30s for 1 running run(s)" in service.output)
    held.let_go()
    assert service.process.wait(60) == 0
    assert [run["state"] for run in service.runs()] == ["waiting", "succeeded"]
    assert service.output.count("Waiting up to") == 1
    assert "ERROR" not in service.output


@one_database
def test_a_second_interruption_cancels_what_runs(held):
    service = held.service
    os.killpg(service.process.pid, signal.SIGINT)
    eventually(lambda: "Ctrl-C again cancels them" in service.output)
    os.killpg(service.process.pid, signal.SIGINT)
    assert service.process.wait(60) == 0
    assert service.runs()[0]["reason"] == "Cancelled: its agent was shut down."
    assert "Traceback" not in service.output
    all_end(held.processes)


@one_database
def test_nothing_outlives_a_killed_serve(held):
    everything = psutil.Process(held.service.process.pid).children(recursive=True)
    held.service.process.kill()
    all_end(everything)
    assert held.service.runs()[0]["state"] == "cancelled"


@one_database
def test_a_busy_port_or_an_unusable_folder_is_one_line(idle_service, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = refusal(idle_service.rota("serve", "--port", port))
    assert f"port {port}: Address already in use" in line

    # A file in the way stops root too, as permissions would not.
    (tmp_path / "home/agent").touch()
    assert "Cannot write to the agent's folder" in refusal(idle_service.rota("agent"))
    idle_service.environment["ROTA_HOME"] = str(tmp_path / "home/agent/home")
    assert "Cannot write to the data folder" in refusal(idle_service.rota("serve", "--port", 0))
