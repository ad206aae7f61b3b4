import pytest
import yaml

from scheduling.models import Environment
from tests.deployment.support import pinned

FILE = """
project: warehouse
environments:
  staging: {deploy: manual}
  production: {deploy: manual, variables: {REGION: eu}}
operations:
  load: {steps: [{name: run, kind: command, command: echo one}]}
  ping: {steps: [{name: run, kind: command, command: "true"}]}
schedules:
  hourly: {timezone: UTC, triggers: [{kind: cron, expression: 0 * * * *}]}
jobs:
  nightly: {operation: load, schedule: hourly, environment: production}
"""


@pytest.fixture
def apply(rota, db, clock, tmp_path):
    def call(text=FILE, *options):
        (tmp_path / "file.yaml").write_text(text)
        return rota("apply", tmp_path / "file.yaml", *options)

    return call


def running(name="production"):
    return pinned(Environment.objects.get(name=name))


def test_apply_says_where_changes_wait_until_they_are_deployed(apply, rota):
    result = apply()
    assert "created environment production" in result.out
    assert "Undeployed changes to 2 operations and 1 job wait in production." in result.err
    assert "staging" not in result.err
    deployed = rota("deploy", "warehouse", "--env", "production")
    assert deployed.out.endswith("Deployed 2 operations and 1 job: release 1 in production.\n")
    assert apply() == (0, "warehouse: no changes.\n", "")


def test_a_dry_run_shows_the_diff_and_a_code_that_deploys_only_that(apply, rota):
    apply()
    command = ("deploy", "warehouse", "--env", "production")
    rota(*command)
    apply(FILE.replace("echo one", "echo two"))
    shown = rota(*command, "--dry-run").out
    assert shown.startswith("operation load: revision 1 to 2\n")
    assert "  -   command: echo one\n  +   command: echo two\n" in shown
    apply(FILE.replace("echo one", "echo three"))
    assert rota(*command, "--expect", shown.split()[-1]).code == 2
    assert running()["load"] == 1
    assert rota(*command, "--expect", rota(*command, "--dry-run").out.split()[-1]).code == 0
    assert running()["load"] == 3


def test_one_operation_is_promoted_and_rolled_back(apply, rota):
    apply()
    rota("deploy", "warehouse", "--env", "production", "--operation", "ping")
    rota("deploy", "warehouse", "--env", "staging")
    apply(FILE.replace("echo one", "echo two"))
    rota("deploy", "warehouse", "--env", "production", "--from", "staging", "--operation", "load")
    assert running() == {"load": 1, "ping": 1}
    assert (
        "job nightly: no longer deployed" in rota("rollback", "warehouse", "--env=production").out
    )
    assert running() == {"ping": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("deploy warehouse --env prodution", "Did you mean “production”?"),
        ("deploy warehouse --env default", "deploys on save"),
        ("deploy warehouse --env staging --from staging", "another environment"),
        ("deploy warehouse --env staging --operation laod", "no operation “laod”"),
        ("rollback warehouse --env staging", "no earlier release"),
        (f"rollback warehouse --env staging --to {10**30}", "has no release 1000"),
    ],
)
def test_bad_input_is_named(apply, rota, arguments, message):
    apply()
    result = rota(*arguments.split())
    assert (result.code, message in result.err) == (2, True), result.err


def test_a_file_sets_how_an_environment_deploys_and_export_says_so(apply, rota):
    apply()
    assert apply(FILE.replace("manual", "on_save")).err == ""
    assert running() == {"load": 1, "ping": 1}
    exported = rota("export", "warehouse").out
    assert yaml.safe_load(exported)["environments"] == {
        "production": {"deploy": "on_save", "variables": {"REGION": "eu"}}
    }
    assert apply(exported, "--prune").out == "warehouse: no changes.\n"
    assert "environments.staging.deploy" in apply(FILE.replace("manual", "weekly")).err
