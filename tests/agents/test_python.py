import os
import signal

import psutil
import pytest

from tests.agents.bench import AWKWARD, is_alive

PID = "import os\ndef main(): print(os.getpid())"


def test_arguments_keep_their_types_and_values_stay_text(bench, module):
    source = "import os\ndef main(*a, **k): print([a, k, os.environ['NOTE']])"
    step = module(source, args=[1, "2", "${NOTE}"], kwargs={"n": ["${N}", "n=${N}", "$${N}"]})
    run = bench.run(step, values={"NOTE": AWKWARD, "N": "5"}, settings={"N": {"type": "integer"}})
    assert run.log == f"{[(1, '2', AWKWARD), {'n': [5, 'n=5', '${N}']}, AWKWARD]}\n"


def test_a_worker_loads_none_of_the_definitions_code(bench, module):
    source = "import sys\ndef main(): print({'pydantic', 'scheduling'} & set(sys.modules))"
    assert bench.run(module(source)).log == "set()\n"


def test_a_returned_mapping_is_handed_on(bench, module):
    run = bench.run(module("async def main(): return {'N': 1, 'OK': True, 'NO': None, 'L': [1]}"))
    assert run.steps[0].outputs == {"N": "1", "OK": "true", "L": "[1]"}


def test_all_output_reaches_the_log(bench, module):
    source = r"""
        import os, sys
        def main():
            os.write(1, b"\0\xff")
            os.system("echo child")
            print("unfinished", end="")
            sys.stdout = None
    """
    step = module(source)
    assert [bench.run(step).log for _ in range(2)] == ["\0\ufffdchild\nunfinished"] * 2


def test_a_traceback_shows_the_users_frames_alone(bench, module):
    run = bench.run(module("def main():\n    1 / 0"))
    assert run.reason == "Step “call” failed. ZeroDivisionError: division by zero"
    assert run.log.count("File ") == 1
    assert "line 2, in main\n    1 / 0" in run.log


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("def main(:", "SyntaxError"),
        ("", "has no attribute 'main'"),
        ("def main(): e = OSError('cause'); e.add_note('note'); raise e", "OSError: cause"),
        (r"def main(): raise OSError('a\0\udc80')", "OSError: a␀?"),
        ("def main(): raise SystemExit(3)", "It called sys.exit(3)."),
        ("import os\ndef main(): os._exit(4)", "Its Python process exited with code 4."),
        ("import os\ndef main(): os.kill(os.getpid(), 9)", "was ended by signal 9"),
        ("def main(): return {'A': 'x' * 10**8}", "limited to 64 KiB"),
    ],
)
def test_a_failure_names_its_cause_and_harms_no_later_run(bench, module, source, reason):
    assert reason in bench.run(module(source)).reason
    assert bench.run(module("def main(): return 'well'")).log == "well\n"


def test_a_worker_is_reused_by_its_own_project_environment_and_values_alone(bench, module):
    step = module(PID)
    first = bench.run(step).log
    assert bench.run(step).log == first
    others = [
        {"run": {"project": "other"}},
        {"run": {"environment": "other"}},
        {"values": {"A": "1"}},
        {"grants": {"secrets": {"A": "hunter"}}},
    ]
    assert len({first, *(bench.run(step, **other).log for other in others)}) == 5


def test_what_a_run_does_to_its_surroundings_is_undone(bench, module):
    source = """
        import os
        def main():
            print(os.getpid(), os.environ.get("LEFT"), os.getcwd())
            os.environ["LEFT"] = "over"
            os.chdir("/")
    """
    step = module(source)
    assert bench.run(step).log == bench.run(step).log


def test_a_module_that_reads_the_run_on_import_is_imported_again(bench, module):
    step = module("import os\nRUN = os.environ['ROTA_RUN_ID']\ndef main(): return RUN")
    for _ in range(2):
        run = bench.run(step)
        assert run.log == f"{run.attempt_id}\n"


@pytest.mark.parametrize(
    "leave",
    [
        "threading.Thread(target=time.sleep, args=[5], daemon=True).start()",
        "subprocess.Popen(['sleep', '1'])",
        "sys.stdout.close()",
    ],
)
def test_a_worker_that_is_left_untidy_is_not_reused(bench, module, leave):
    step = module(f"import subprocess, sys, threading, time\n{PID}; {leave}")
    first, second = bench.run(step), bench.run(step)
    assert first.state == second.state == "succeeded"
    assert first.log != second.log


def test_changed_code_is_picked_up_in_imported_modules_too(bench, module):
    helper = bench.home / "code/a_helper.py"
    step = module("def main():\n    import a_helper\n    return a_helper.WORD")
    for word in ("one", "two"):
        helper.write_text(f"WORD = '{word}'")
        assert bench.run(step).log == f"{word}\n"
    assert bench.run(module("def main(): return 'new'")).log == "new\n"


@pytest.mark.parametrize(
    ("prepare", "on_interrupt", "log"),
    [
        ("pass", "raise", "KeyboardInterrupt"),
        ("pass", "print('caught')", "caught"),
        ("signal.signal(signal.SIGTERM, signal.SIG_IGN)", "raise", ""),
    ],
)
def test_a_cancel_ends_the_function_and_its_children(
    bench, module, request, prepare, on_interrupt, log
):
    if not log:  # the others need their grace, to say what happened
        request.getfixturevalue("short_grace")
    source = f"""
        import os, signal, subprocess, time
        def main():
            {prepare}
            child = subprocess.Popen(["sleep", "300"], start_new_session=True)
            try:
                with open("started", "w") as file:
                    print(os.getpid(), child.pid, file=file)
                time.sleep(300)
            except KeyboardInterrupt:
                {on_interrupt}
    """
    attempt = bench.start(module(source))
    pids = bench.written("started").split()
    bench.cancel(attempt)
    run = bench.finish(attempt)
    assert (run.state, log in run.log) == ("cancelled", True)
    assert not any(map(is_alive, pids))


def test_the_pool_recovers_from_the_death_of_its_processes(bench, module, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(bench.home / "code"))
    step = module(PID)
    worker = psutil.Process(int(bench.run(step).log))
    pids = worker.ppid(), worker.pid
    for pid in pids:
        os.kill(pid, signal.SIGKILL)
    while any(map(is_alive, pids)):  # with the loop at rest, so that the pool has not noticed
        pass
    assert bench.run(step).reason == ""
