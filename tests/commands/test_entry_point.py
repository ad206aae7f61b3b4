import re
import signal

import pytest
from django.core.management import get_commands

from console.cli import USAGE

pytestmark = pytest.mark.one_database

PING = "{project: p, operations: {ping: {steps: [{name: s, kind: command, command: echo é}]}}}"


def test_the_usage_names_each_of_our_commands():
    own = {
        name for name, app in get_commands().items() if app in ("console", "agents", "scheduling")
    }
    assert {name for name in own if not re.search(rf"\b{name}\b", USAGE)} == set()


def test_it_tells_its_version(machine):
    assert re.fullmatch(r"rota \d+\.\d+\S*\n", machine("--version").out)


def test_help_leaves_out_djangos_options(machine):
    text = machine("apply", "--help").out
    assert "--dry-run" in text
    assert "--settings" not in text


@pytest.mark.parametrize("arguments", [["frobnicate"], ["runs", "--state=odd"], ["logs", "x"]])
def test_bad_arguments_exit_with_2(machine, arguments):
    result = machine(*arguments)
    assert result.code == 2
    assert arguments[-1].rpartition("=")[2] in result.err


def test_output_is_utf8_and_a_closed_pipe_is_quiet(machine):
    machine("apply", "-", stdin=PING)
    assert "echo é" in machine("export", "p", PYTHONIOENCODING="ascii").out
    with machine.start("export", "p") as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 128 + signal.SIGPIPE


def test_ctrl_c_leaves_the_run_and_says_so(machine):
    machine("apply", "-", stdin=PING)
    with machine.start("run", "p/ping", "--wait") as process:
        assert "No scheduler or agent is alive" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "rota: Run 1 goes on. `rota cancel 1` stops it.\n"
    assert process.returncode == 128 + signal.SIGINT
