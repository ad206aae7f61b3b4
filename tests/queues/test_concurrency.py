"""Every policy at once, with two schedulers and two agents. Steps record their start and end."""

import json
import subprocess
from collections import defaultdict
from itertools import accumulate

import pytest
import yaml

from tests.support.service import ROTA, eventually

# Each line is appended whole, so the file's order is the order of events.
NOTE = 'note() { echo "$ROTA_OPERATION $ROTA_RUN_ID $1" >> "$EVENTS"; }; note start; '
WORK = "sleep 1.2; note end"
SLOW_TO_STOP = "trap 'sleep 0.4; note end; exit 1' TERM; sleep 5 & wait; note end"
FAIL_ONCE = 'sleep 0.2; [ "$ROTA_ATTEMPT" = 2 ] && note end'
OPERATIONS = {
    "forbid": ("", WORK),
    "patient": ("starting_deadline: unlimited", WORK),
    "allow": ("overlap: allow, priority: high", "sleep 2.5; note end"),
    "replace": ("overlap: replace, priority: high", SLOW_TO_STOP),
    "narrow-a": ("overlap: allow, queue: narrow", "sleep 0.3; note end"),
    "narrow-b": ("overlap: allow, queue: narrow", "sleep 0.3; note end"),
    "wide": ("overlap: allow, queue: wide", "sleep 2.2; note end"),
}


def definitions(events):
    def step(name, command):
        return {"name": name, "kind": "command", "command": command}

    operations = {
        name: yaml.safe_load(f"{{{policy}}}") | {"steps": [step("work", NOTE + command)]}
        for name, (policy, command) in OPERATIONS.items()
    }
    operations["flaky"] = {
        "queue": "narrow",
        "retry": {"attempts": 2, "delay": "1s"},
        "steps": [step("once", "echo once"), step("work", "echo try; " + flaky_work())],
    }
    return json.dumps(
        {
            "project": "p",
            "variables": {"EVENTS": str(events)},
            "queues": {"wide": {"width": 2}},
            "agent_groups": {"built-in": {"reserved_slots": 2}},
            "operations": operations,
            "schedules": {"often": {"triggers": [{"kind": "interval", "every": "1s"}]}},
            "jobs": {name: {"operation": name, "schedule": "often"} for name in OPERATIONS},
        }
    )


def flaky_work():
    """Its span lasts from its first attempt to the end of its second."""
    return NOTE.replace("note start", '[ "$ROTA_ATTEMPT" = 1 ] && note start') + FAIL_ONCE


@pytest.fixture
def cluster(idle_service, tmp_path):
    service = idle_service.start("--capacity", "8")
    second = (["scheduler"], ["agent", "--capacity", "8", "--folder", str(tmp_path / "second")])
    processes = [subprocess.Popen([*ROTA, *each], env=service.environment) for each in second]
    yield service
    alive = [process.poll() is None for process in processes]
    for process in processes:
        process.terminate()
    for process in processes:
        process.wait(60)
    assert all(alive)


def most_at_once(events, *operations):
    return max(accumulate(1 if e == "start" else -1 for name, _, e in events if name in operations))


def test_each_policy_holds_with_two_schedulers_and_two_agents(cluster, tmp_path):
    path = tmp_path / "events"
    cluster.apply(definitions(path))
    by_hand = [
        cluster.rota("run", f"p/{name}") for name in ("forbid", "replace", "wide", "patient")
    ]
    flaky = cluster.rota("run", "p/flaky", "--wait")
    assert (flaky.returncode, flaky.stdout) == (0, "once\ntry\ntry\n"), flaky.stderr
    assert "Attempt 2:" in flaky.stderr
    eventually(lambda: all(f" {int(each.stdout)} end" in path.read_text() for each in by_hand[::3]))

    events = [tuple(line.split()) for line in path.read_text().splitlines()]
    assert len(events) == len(set(events)), "a step ran twice"
    for name in ("forbid", "patient", "replace"):
        assert most_at_once(events, name) == 1, name
    assert most_at_once(events, "narrow-a", "narrow-b", "flaky") == 1
    assert most_at_once(events, "wide") == 2
    assert most_at_once(events, "allow") > 1
    codes = defaultdict(set)
    for run in cluster.runs():
        codes[run["operation"]].add((run["state"], "replaced it" in run["reason"]))
    assert ("skipped", False) in codes["forbid"]
    assert ("cancelled", True) in codes["replace"]
