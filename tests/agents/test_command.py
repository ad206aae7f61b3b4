import threading

import pytest

from agents.processes.minders import Minders
from scheduling.messages import LOG_CHUNK, LOG_HEAD, LOG_TAIL
from tests.agents.bench import AWKWARD, is_alive, sh


def direct(*argv):
    return {"name": "run", "kind": "command", "argv": argv}


def test_a_step_has_its_result_duration_and_both_streams(bench):
    run = bench.run(sh("echo out; echo err >&2"), sh("echo next; exit 3", "second"))
    assert [(c.step, c.text) for c in run.chunks] == [(0, "out\nerr\n"), (1, "next\n")]
    assert [(s.state, s.exit_code) for s in run.steps] == [("succeeded", 0), ("failed", 3)]
    assert run.reason == "Step “second” failed. The command exited with code 3."
    assert run.started_at <= run.steps[0].started_at < run.steps[0].finished_at <= run.finished_at


def test_values_and_arguments_stay_text(bench):
    given = {"values": {"NOTE": AWKWARD}, "request": {"arguments": [AWKWARD, "", "a b"]}}
    shell = bench.run(sh('printf "%s|" "$NOTE" "$@"'), **given)
    assert shell.log == f"{AWKWARD}|{AWKWARD}||a b|"
    assert bench.run(direct("printf", "%s|", "$NOTE"), **given).log == f"$NOTE|{AWKWARD}||a b|"


@pytest.mark.parametrize(("code", "state"), [(0, "failed"), (3, "succeeded")])
def test_only_the_listed_codes_are_success(bench, code, state):
    assert bench.run(sh(f"exit {code}", success_codes=[1, 3])).state == state


def test_standard_input_is_given_or_empty(bench):
    assert bench.run(sh("cat", stdin=AWKWARD), sh("cat", "none")).log == AWKWARD
    assert bench.run(sh("true", stdin="é" * 65_000)).state == "succeeded"


@pytest.mark.parametrize(
    ("given", "reached"), [(None, ""), ("~", ""), ("~/code", "code"), ("code", "code"), ("/", "/")]
)
def test_the_directory_starts_from_home(bench, given, reached):
    assert bench.run(sh("pwd -P", directory=given)).log == f"{(bench.home / reached).resolve()}\n"


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (sh("true", directory="/no/such"), "could not enter the directory “/no/such”: No such"),
        (direct("no-such-program"), "could not start “no-such-program”: No such file"),
        (sh("kill -9 $$"), "The command was ended by signal 9"),
    ],
)
def test_a_failure_names_its_cause(bench, step, reason):
    assert reason in bench.run(step).reason


def test_the_environment_is_clean_but_for_facts_about_the_run(bench):
    run = bench.run(direct("env"), values={"REGION": "eu"}, run={"timezone": "Asia/Tokyo"})
    seen = dict(line.split("=", 1) for line in run.log.splitlines())
    assert not seen.keys() & {"ROTA_HOME", "ROTA_SECRET_KEY", "DJANGO_SETTINGS_MODULE"}
    expected = {
        "REGION": "eu",
        "TZ": "Asia/Tokyo",
        "ROTA_BUSINESS_DATE": "2030-03-30",
        "ROTA_DUE_AT": "2030-03-29T23:30:00+00:00",
        "ROTA_PROJECT": "shop",
        "ROTA_JOB": "Nightly",
        "ROTA_STEP": "run",
    }
    assert seen.items() >= expected.items()


def test_a_step_may_ask_for_the_window_a_year_ahead(bench):
    days = {"start": "2030-01-01", "end": "2030-02-01", "far_end": "2031-02-01"}
    window = {name: f"{day}T00:00:00Z" for name, day in days.items()}
    show = 'echo "$ROTA_WINDOW_START $ROTA_WINDOW_END"'
    run = bench.run(sh(show), sh(show, "far", year_ahead=True), inputs={"window": window})
    assert (
        run.log.replace("T00:00:00+00:00", "") == "2030-01-01 2030-02-01\n2030-01-01 2031-02-01\n"
    )


def test_nul_and_invalid_utf8_are_kept_readable(bench):
    assert bench.run(sh(r"printf 'a\000b\377c\303'")).log == "a\0b\ufffdc\ufffd"


def test_a_flood_keeps_its_head_and_tail(bench):
    run = bench.run(sh("echo first; yes | head -c 40000000; echo last"))
    assert (run.log[:6], run.log[-5:]) == ("first\n", "last\n")
    assert abs(len(run.log) - LOG_HEAD - LOG_TAIL) <= 2 * LOG_CHUNK
    assert run.chunks[-1].position + len(run.chunks[-1].text) == 40_000_011


def test_a_daemon_that_holds_the_output_is_stopped(bench):
    run = bench.run(sh("setsid sleep 300 & echo $! > pid"))
    assert run.state == "succeeded"
    assert "held its output open" in run.log
    assert not is_alive(bench.written("pid"))


def test_a_daemon_that_lets_go_of_the_output_lives_on(bench):
    waits = "until [ -e go ]; do sleep 0.01; done; echo alive > answer"
    assert bench.run(sh(f"({waits}) >/dev/null 2>&1 &")).log == ""
    (bench.home / "go").touch()
    assert bench.written("answer") == "alive"


def test_a_command_with_no_thread_to_start_it_fails_and_never_runs(bench, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    async def fresh_minders():
        return Minders()

    monkeypatch.setattr(bench.workshop, "minders", bench.on_its_loop(fresh_minders()))
    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", refuse)
        run = bench.run(sh("touch refused"))
    assert run.state == "failed"
    assert "may start no more processes" in run.reason
    assert bench.run(sh("test ! -e refused")).state == "succeeded"
    bench.workshop.minders.close()
