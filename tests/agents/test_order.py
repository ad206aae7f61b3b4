"""Which steps run, when, and with what from earlier ones."""

import pytest

from agents.steps import RUNNERS
from scheduling.messages import ChildNews
from scheduling.recurrence import Calendar
from tests.agents.bench import AWKWARD, sh


def hand_on(text, name="give", **options):
    return sh('cat > "$ROTA_OUTPUT"', name, stdin=text, **options)


def test_a_failure_skips_the_rest_but_for_clean_up(bench):
    run = bench.run(sh("exit 1"), sh("true", "b"), sh("exit 2", "c", always=True))
    assert run.states == ["failed", "skipped", "failed"]
    assert (run.state, run.steps[1].reason) == ("failed", "An earlier step failed.")
    assert "code 1" in run.reason


def test_a_run_may_carry_on_and_ask_what_happened(bench):
    run = bench.run(
        sh("exit 4", "a", continue_on_failure=True),
        sh("true", "b", when='succeeded("a")'),
        sh("true", "c", when='failed("a") and exit_code("a") == 4 and skipped("b")'),
    )
    assert (run.state, run.states) == ("succeeded", ["failed", "skipped", "succeeded"])


def test_a_stage_runs_side_by_side_up_to_its_limit(bench):
    held = "echo > $ROTA_STEP; until [ -e go-$ROTA_STEP ]; do sleep 0.01; done"
    steps = [sh(held, name, stage="heavy") for name in "abc"]
    attempt = bench.start(*steps, sh("true", "after"), stages={"heavy": {"limit": 2}})
    for name in "ab":
        bench.written(name)
    assert list(attempt.turns) == [0, 1]
    (bench.home / "go-b").touch()
    bench.written("c")
    assert list(attempt.turns) == [0, 2]
    for name in "ac":
        (bench.home / f"go-{name}").touch()
    *stage, after = bench.finish(attempt).steps
    assert after.started_at >= max(step.finished_at for step in stage)


def test_a_failure_in_a_stage_lets_started_neighbours_end(bench):
    held = sh("until [ -e go ]; do sleep 0.01; done", "b", stage="s")
    steps = sh("exit 1", stage="s"), held, sh("true", "c", stage="s")
    attempt = bench.start(*steps, stages={"s": {"limit": 2}})
    bench.until(lambda: list(attempt.turns) == [1])
    (bench.home / "go").touch()
    assert bench.finish(attempt).states == ["failed", "succeeded", "skipped"]


def test_a_fault_in_the_agent_fails_the_step_and_clean_up_still_runs(bench, monkeypatch):
    monkeypatch.setitem(RUNNERS, "python", None)
    broken = {"name": "a", "kind": "python", "function": "os:getpid"}
    run = bench.run(broken, sh("true", always=True))
    assert run.states == ["failed", "succeeded"]
    assert "could not carry it out (TypeError)" in run.reason


@pytest.mark.parametrize(
    ("when", "state"),
    [
        ("is_last_business_day_of_month and not is_last_day_of_month", "succeeded"),
        ("SIZE > 9 and not FULL and business_date > SINCE", "succeeded"),
        ("NOTE == 'other'", "skipped"),
        ("SIZEE > 9", "failed"),
    ],
)
def test_a_condition_sees_the_date_and_typed_settings(bench, when, state):
    values = {"SIZE": "10", "FULL": "false", "SINCE": "2030-01-01", "NOTE": AWKWARD}
    types = {"SIZE": "integer", "FULL": "boolean", "SINCE": "date"}
    settings = {name: {"type": kind} for name, kind in types.items()}
    assert bench.run(sh("true", when=when), values=values, settings=settings).states == [state]


def test_a_condition_goes_by_the_business_date_and_the_calendar(bench):
    step = sh("true", when="is_last_business_day_of_month")
    thursday = {"business_date": "2030-03-28"}
    assert bench.run(step, inputs=thursday).states == ["skipped"]
    closed = {"calendar": Calendar.parse({"holidays": ["2030-03-29"]}).to_json()}
    assert bench.run(step, inputs=thursday, run=closed).states == ["succeeded"]


def test_a_profile_skips_and_adds_steps(bench):
    profile = {"skip_steps": ["a"], "add_steps": [{"before": "b", "step": sh("echo new", "new")}]}
    steps = sh("echo a", "a"), sh("echo b", "b")
    run = bench.run(*steps, profiles={"light": profile}, request={"profile": "light"})
    assert (run.log, run.steps[0].reason) == ("new\nb\n", "The profile “light” skips it.")


def test_values_are_handed_on(bench):
    later = sh('printf %s "$NOTE"', when="int(COUNT) == 3")
    run = bench.run(hand_on(f"NOTE={AWKWARD}\n\nCOUNT=3\n"), later)
    assert (run.log, run.steps[0].outputs) == (AWKWARD, {"NOTE": AWKWARD, "COUNT": "3"})


def test_a_restart_passes_over_done_steps_and_keeps_their_values(bench):
    done = {"a": {"state": "succeeded", "outputs": {"FILE": "orders.csv"}}}
    run = bench.run(sh("echo again", "a"), sh("echo $FILE", "b"), inputs={"done": done})
    assert run.log == "orders.csv\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("no sign", "must read NAME=value"),
        ("ROTA_RUN_ID=1", "kept for facts"),
        ("two words=1", "letters, digits and _"),
        ("SIZE=many", "Expected a whole number"),
        ("TOKEN=other", "a secret's name"),
        pytest.param("A=" + "é" * 40_000, "limited to 64 KiB", id="large"),
    ],
)
def test_a_faulty_value_fails_its_step(bench, text, reason):
    given = {"values": {"SIZE": "1"}, "settings": {"SIZE": {"type": "integer"}}}
    step = bench.run(hand_on(text), grants={"secrets": {"TOKEN": "hunter2"}}, **given).steps[0]
    assert (step.state, step.exit_code, step.outputs) == ("failed", 0, {})
    assert reason in step.reason


def test_a_faulty_value_does_not_hide_why_the_command_failed(bench):
    assert "code 7" in bench.run(sh('echo half > "$ROTA_OUTPUT"; exit 7')).reason


def test_a_value_reaches_a_child_run_as_text_and_the_parent_frees_its_slot(bench):
    child = {"name": "a", "kind": "operation", "operation": "other", "values": {"A": "${NOTE}"}}
    attempt = bench.start(child, values={"NOTE": AWKWARD})
    turn = bench.until(lambda: attempt.turns.get(0))
    assert (turn.child.values, attempt.needs_a_slot) == ({"A": AWKWARD}, False)
    turn.child_ended.set_result(ChildNews(turn.child.attempt_id, 0, 7, "timed_out", "Too slow."))
    assert bench.finish(attempt).steps[0].reason == "Run 7 of “other” ended as timed out. Too slow."
