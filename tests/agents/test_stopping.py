import subprocess
import threading
from datetime import timedelta

import pytest

from tests.agents.bench import CANCEL, is_alive, sh

WAIT = "echo $$ > started; sleep 300"


def cancelled(bench, *steps):
    attempt = bench.start(*steps)
    bench.written("started")
    bench.cancel(attempt)
    return bench.finish(attempt)


@pytest.mark.parametrize(
    "spawn",
    [
        "sh -c '{}' &",
        "setsid sh -c '{}' &",
        "(setsid sh -c '{}' >/dev/null 2>&1 &) ;",
        "(env -i sh -c '{}' &) ;",
        "env -i setsid sh -c '{}' &",
    ],
)
def test_a_cancel_reaches_every_descendant(bench, spawn):
    run = cancelled(bench, sh(spawn.format(WAIT) + " sleep 300"))
    assert (run.state, run.reason) == CANCEL
    assert not is_alive(bench.written("started"))


def test_a_step_can_tidy_up_on_sigterm_and_is_still_cancelled(bench):
    run = cancelled(bench, sh(f"trap 'echo tidied; exit 0' TERM; {WAIT} & wait"))
    assert (run.state, run.log) == ("cancelled", "tidied\n")


def test_a_step_that_ignores_sigterm_is_killed(bench, short_grace):
    run = cancelled(bench, sh(f"trap '' TERM; {WAIT}"))
    assert (run.state, run.steps[0].exit_code) == ("cancelled", -9)


def test_a_command_that_is_slow_to_start_holds_up_no_other_and_is_cancelled(bench, monkeypatch):
    stuck, freed, start = threading.Event(), threading.Event(), subprocess.Popen

    def start_slowly(argv, **options):
        if WAIT in argv:
            stuck.set()
            freed.wait(30)
        return start(argv, **options)

    monkeypatch.setattr(subprocess, "Popen", start_slowly)
    slow = bench.start(sh(WAIT))
    bench.until(stuck.is_set)
    bench.cancel(slow)
    assert bench.run(sh("true")).state == "succeeded"
    assert not slow.ended
    freed.set()
    assert bench.finish(slow).state == "cancelled"


def test_an_endless_flood_can_be_cancelled(bench):
    assert cancelled(bench, sh("echo > started; yes")).state == "cancelled"


def test_only_clean_up_follows_a_cancel(bench):
    steps = sh(WAIT, continue_on_failure=True), sh("true", "b"), sh("true", "c", always=True)
    run = cancelled(bench, *steps)
    assert (run.state, run.states) == ("cancelled", ["cancelled", "skipped", "succeeded"])


@pytest.mark.parametrize(("always", "state"), [(False, "skipped"), (True, "succeeded")])
def test_a_run_cancelled_before_its_first_step_is_cancelled(bench, always, state):
    run = bench.run(sh("true", always=always), stopped=True)
    assert (run.state, run.states) == ("cancelled", [state])


def test_clean_up_has_a_limit_of_its_own(bench):
    tidy = [sh("sleep 300", name, always=True) for name in ("slow", "late")]
    attempt = bench.start(sh(WAIT), *tidy)
    bench.written("started")
    bench.cancel(attempt, timedelta(seconds=0.3))
    run = bench.finish(attempt)
    assert (run.state, run.states[2]) == ("cancelled", "skipped")


def test_a_step_times_out_and_the_run_may_carry_on(bench):
    slow = {"command": "sleep 300", "timeout": "1s", "stage": "both"}
    run = bench.run(sh(**slow, name="a", continue_on_failure=True), sh(**slow, name="b"))
    assert (run.state, run.states) == ("timed_out", ["timed_out", "timed_out"])
    assert run.reason == "Step “b” timed out. It took longer than 1s."


def test_the_runs_timeout_outranks_a_steps_longer_one(bench):
    lenient = {"timeout": "1h", "continue_on_failure": True, "stage": "all"}
    slow = [sh("sleep 300", name, **lenient) for name in "abcd"]
    run = bench.run(*slow, sh("echo tidied", always=True), timeout="1s")
    assert (run.state, run.log) == ("timed_out", "tidied\n")
    assert {s.reason for s in run.steps[:4]} == {"Timed out: it took longer than 1s."}


def test_the_keeper_kills_what_outlives_its_deadline(bench, monkeypatch):
    # The keeper's deadline has then passed, and the agent's own has not.
    monkeypatch.setattr("agents.turn.STOP_GRACE", -timedelta(hours=1))
    assert bench.run(sh("sleep 300", timeout="1h")).steps[0].exit_code == -9
