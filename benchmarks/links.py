"""Compares a private agent with the built-in one: `python -m benchmarks.links [--postgresql]`."""

import json
import statistics
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tests.remote.site import Site
from tests.support import postgres
from tests.support.service import ROTA

CAPACITY = "64"
NOOP = {"name": "run", "kind": "python", "function": "platform:python_version"}
# Runs in the installation's own shell. It prints runs a second, and milliseconds to a start.
MEASURE = """
import statistics, time
from scheduling.actions import Actor, agents
from scheduling.actions.starting import run_operation
from scheduling.installation import open_installation

open_installation(create=False)
by, operation = Actor.command_line(), Operation.objects.get(name=GROUP)

def start(count):
    return Run.objects.filter(pk__in=[run_operation(operation, by=by).pk for _ in range(count)])

def ended(runs):
    while Run.objects.filter(state__in=("waiting", "running")).exists():
        time.sleep(0.1)
    assert not runs.exclude(state="succeeded").exists()
    return list(runs)

ended(start(64))
waits = [run.started_at - run.due_at for _ in range(20) for run in ended(start(1))]
agent = Agent.objects.get(group__name=GROUP)
agents.set_can_run_jobs(agent, False, by=by)
burst = start(1_000)
agents.set_can_run_jobs(agent, True, by=by)
runs = ended(burst)
span = max(run.finished_at for run in runs) - min(run.started_at for run in runs)
print([len(runs) / span.total_seconds(), statistics.median(waits).total_seconds() * 1_000])
"""


def main():
    groups = ("built-in", "private")
    with ExitStack() as stack:
        url = ""
        if "--postgresql" in sys.argv:
            url = postgres.new_database(stack.enter_context(postgres.cluster()))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(closing(Site(folder, url)))
        token = site.add_agent("private", "private")
        site.grant("private")
        site.define(
            operations={g: {"agent_group": g, "overlap": "allow", "steps": [NOOP]} for g in groups}
        )
        site.scheduler()
        site.launch("built-in", [*ROTA, "agent", "--capacity", CAPACITY], site.environment)
        site.agent("private", site.web().url, token, "--capacity", CAPACITY)
        rounds = [
            [json.loads(site.shell(f"GROUP = {group!r}\n{MEASURE}")) for group in groups]
            for _ in range(3)
        ]
    for group, results in zip(groups, zip(*rounds, strict=True), strict=True):
        rate, wait = map(statistics.median, zip(*results, strict=True))
        print(f"{group}: {rate:,.0f} runs/s; {wait:.0f} ms from Run now to the start")


if __name__ == "__main__":
    main()
