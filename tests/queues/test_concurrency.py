"""Every policy at once, with two schedulers and two agents. Steps record their start and end."""

import json
import subprocess
from collections import defaultdict
from itertools import accumulate

import pytest

from tests.remote.site import lines
from tests.support.service import ROTA, eventually

# Each line is appended whole, so the file's order is the order of events.
NOTE = 'note() { echo "$ROTA_OPERATION $ROTA_RUN_ID $1 $ROTA_OUTPUT" >> "$EVENTS"; }; '
SLOW_TO_STOP = "trap 'sleep 0.4; note end; exit 1' TERM; note start; sleep 5 & wait; note end"
# Its span lasts from its first attempt to the end of its second.
FAIL_ONCE = 'echo try; if [ "$ROTA_ATTEMPT" = 1 ]; then note start; exit 1; fi; note end'


def work(seconds):
    return f"note start; sleep {seconds}; note end"


OPERATIONS = {
    "forbid": ({}, work(1.2)),
    "patient": ({"starting_deadline": "unlimited"}, work(1.2)),
    "allow": ({"overlap": "allow", "priority": "high"}, work(2.5)),
    "replace": ({"overlap": "replace", "priority": "high"}, SLOW_TO_STOP),
    "narrow-a": ({"overlap": "allow", "queue": "narrow"}, work(0.3)),
    "narrow-b": ({"overlap": "allow", "queue": "narrow"}, work(0.3)),
    "wide": ({"overlap": "allow", "queue": "wide"}, work(2.2)),
}


def definitions(events):
    def step(name, command):
        return {"name": name, "kind": "command", "command": command}

    operations = {
        name: policy | {"steps": [step("work", NOTE + command)]}
        for name, (policy, command) in OPERATIONS.items()
    }
    operations["flaky"] = {
        "queue": "narrow",
        "retry": {"attempts": 2, "delay": "1s"},
        "steps": [step("once", "echo once"), step("work", NOTE + FAIL_ONCE)],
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
    by_hand = [cluster.rota("run", f"p/{name}") for name in ("forbid", "wide", "patient")]
    cluster.rota("run", "p/replace")
    flaky = cluster.rota("run", "p/flaky", "--wait")
    assert (flaky.returncode, flaky.stdout) == (0, "once\ntry\ntry\n"), flaky.stderr
    assert "Attempt 2:" in flaky.stderr
    ends = [f" {int(each.stdout)} end" for each in by_hand]
    eventually(lambda: all(end in path.read_text() for end in ends))
    # A step's $ROTA_OUTPUT is in its agent's folder.
    eventually(lambda: all(f"/{each}/scratch/" in path.read_text() for each in ("agent", "second")))

    events = [tuple(line.split()[:3]) for line in lines(path)]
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


@pytest.mark.one_database
def test_an_agent_is_not_given_a_folder_of_other_files(idle_service, tmp_path):
    (tmp_path / "mine" / "scratch").mkdir(parents=True)
    refused = idle_service.rota("agent", "--folder", tmp_path / "mine")
    assert (refused.returncode, "holds other files" in refused.stderr) == (2, True)
