import os
import pwd
from pathlib import Path

import pytest

from tests.agents.bench import sh
from tests.agents.test_sql import sql

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")


@pytest.mark.parametrize(
    ("user", "cause"),
    [("nobody", "Start it with --allow-user nobody"), ("no-such", "has no user “no-such”")],
)
def test_a_step_fails_rather_than_run_as_somebody_else(bench, user, cause):
    ended = bench.run(sh("echo ran", user=user))
    assert (ended.state, "ran" in ended.log.split()) == ("failed", False)
    assert cause in ended.reason


def test_the_agents_own_user_needs_no_allowing_and_starts_in_its_home(bench):
    own = pwd.getpwuid(os.geteuid())
    ended = bench.run(sh('echo "$LOGNAME $HOME $(pwd -P)"', user=own.pw_name))
    assert ended.log == f"{own.pw_name} {own.pw_dir} {Path(own.pw_dir).resolve()}\n"


@as_root
def test_an_allowed_user_has_its_own_groups_and_can_use_its_streams(bench, monkeypatch):
    monkeypatch.setattr(bench.workshop, "users", ["nobody"])
    script = 'id -un; id -G; cat /dev/stdin > /dev/stderr; echo "FILE=$ROTA_OUTPUT" > $ROTA_OUTPUT'
    ended = bench.run(sh(script, user="nobody", stdin="hello\n"))
    assert ended.log == f"nobody\n{pwd.getpwnam('nobody').pw_gid}\nhello\n"
    assert not Path(ended.steps[0].outputs["FILE"]).exists()


def test_a_step_has_its_own_shell_and_variables(bench, tmp_path):
    variables = {"HOME": str(tmp_path), "TZ": "Asia/Tokyo", "A": "$HOME", "ROTA_STEP": "forged"}
    script = 'echo "${BASH_VERSION:+bash} $PWD $TZ $A $ROTA_STEP"'
    ended = bench.run(sh(script, shell="/bin/bash", environment=variables), sh("echo [$A]", "next"))
    assert ended.log == f"bash {tmp_path} Asia/Tokyo $HOME run\n[]\n"


def test_steps_run_with_no_timeout(bench):
    grants = {"connections": {"db": "sqlite://"}}
    ended = bench.run(sh("true"), sql("SELECT 1"), timeout="unlimited", grants=grants)
    assert ended.states == ["succeeded", "succeeded"]
