"""Processes killed and frozen at random moments."""

import os
import random
import signal
import time

from tests.faults.verdict import figures, judge
from tests.support.service import eventually

TICKING = "for n in 1 2 3 4 5 6; do sleep 0.2; mark tick; done"
# Its child leaves the session, and would stay for ever if it were left behind.
ENDLESS = "(setsid sleep 3000 >/dev/null 2>&1 &); while sleep 0.2; do mark tick; done"


def test_nothing_is_lost_or_repeated_whichever_process_is_killed_or_frozen(trial, size):
    seed = int(os.environ.get("FAULT_SEED", size(1, random.randrange(2**32))))
    print(f"FAULT_SEED={seed}")
    dice = random.Random(seed)
    retry = {"attempts": 2, "delay": "1s", "lost": True}
    trial.schedule(
        {
            "quick": trial.marking(overlap="allow"),
            "slow": trial.marking(TICKING),
            "retried": trial.marking(TICKING, retry=retry),
            "endless": trial.marking(ENDLESS),
        },
        jobs={"rival": {"operation": "slow", "schedule": "often", "missed": "all"}},
    )
    trial.begin()
    trial.scheduler("second")
    eventually(lambda: trial.marks("tick", "endless"))

    blows = [(name, kills) for name in trial.members for kills in (True, False)] * size(1, 25)
    dice.shuffle(blows)
    for number, (name, kills) in enumerate(blows, 1):
        member = trial.members[name]
        time.sleep(dice.uniform(0, size(0.5, 2)))
        assert member.process.poll() is None, member.output
        if kills:
            member.kill()
            member.start()
        else:
            member.process.send_signal(signal.SIGSTOP)
            time.sleep(dice.uniform(0, size(1, 4)))
            member.process.send_signal(signal.SIGCONT)
        if number % 8 == 0:
            trial.await_work("quick")

    eventually(trial.is_healthy)
    eventually(lambda: len(_daemons(trial)) == 1)
    trial.members["agent"].kill()
    eventually(lambda: not trial.step_processes())
    trial.members["agent"].start()
    trial.await_work("quick")
    for name in ("scheduler", "second"):
        trial.members.pop(name).kill()
    trial.members["agent"].process.send_signal(signal.SIGQUIT)
    trial.members["agent"].process.wait(60)

    judge(trial, forbidding=["slow", "retried", "endless"], may_lose=True)
    states = dict(trial.ask("SELECT state, count(*) FROM scheduling_run GROUP BY state"))
    figures(f"after {len(blows)} blows", **states)
    assert trial.ask("SELECT 1 FROM scheduling_attempt WHERE state = 'lost'")


def _daemons(trial):
    return [p for p in trial.step_processes() if p.info["cmdline"] == ["sleep", "3000"]]
