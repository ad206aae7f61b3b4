"""Commands from another machine."""

import json
import subprocess

import pytest

from scheduling.actions.starting import run_job
from scheduling.files.writing import as_yaml
from scheduling.models import AuditEntry, Role
from tests.access.support import member
from tests.api.support import FILE, Api
from tests.support.factories import ADMIN, make_job, make_project
from tests.support.service import ROTA


def call(api, name, *arguments, **rest):
    return api(f"POST /commands/{name}", {"arguments": list(map(str, arguments)), **rest})


def test_a_command_sees_and_does_only_what_the_token_may(db, clock):
    own, hidden = make_job("own"), make_job("hidden", project=make_project("hiddenland"))
    run = run_job(hidden, by=ADMIN)
    api = Api(member(Role.VIEWER, own.project).user)
    assert json.loads(call(api, "runs", "--json")["out"]) == []
    for line in (
        "export hiddenlan",
        "runs --job hidde",
        "run hiddenland/hidde",
        "disable hiddenland --job hidde",
        f"logs {run.pk}",
        f"cancel {run.pk}",
    ):
        answer = call(api, *line.split())
        assert (answer["exit_code"], "Did you mean" in answer["error"]) == (2, False), line
    assert call(api, "logs", 1, progress={"run": run.pk})["exit_code"] == 2
    for line in ("run warehouse/own", "disable warehouse", "disable --everything"):
        assert call(api, *line.split())["exit_code"] == 1, line


def test_the_callers_zone_and_name_are_used(api):
    make_project()
    answer = call(api, "disable", "warehouse", "--until", "2030-04-01T09:00", timezone="Asia/Tokyo")
    assert answer["out"].endswith("is off until 2030-04-01 09:00:00 JST.\n")
    assert AuditEntry.objects.latest("pk").actor == "ada"


@pytest.mark.parametrize("option", ["--help", "--version", "--limit=x"])
def test_no_option_prints_or_exits_in_the_console(api, option, capsys):
    assert call(api, "runs", option)["exit_code"] == 2
    assert capsys.readouterr().out == ""


def test_following_gives_each_piece_of_output_once(api, agent):
    make_job()
    first = call(api, "run", "warehouse/job", "--wait")
    agent.work("failed", output="boom\n", reason="exit 3")
    last = call(api, "run", "warehouse/job", "--wait", progress=first["progress"])
    assert (first["out"], last["out"], last["progress"], last["exit_code"]) == (
        "",
        "boom\n",
        None,
        1,
    )
    assert len(api("GET /runs")["items"]) == 1


@pytest.mark.one_database
def test_another_machine_gets_the_same_output_with_no_data_of_its_own(service, tmp_path):
    def far(*arguments, url=service.url, stdin="", **variables):
        own = {"ROTA_HOME": str(tmp_path / "far"), "ROTA_DATABASE_URL": "", "ROTA_TOKEN": token}
        return subprocess.run(
            [*ROTA, *arguments, "--url", url],
            env=service.environment | own | variables,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=90,
        )

    service.rota("createsuperuser", "--noinput", "--username", "ada", "--email", "a@example.com")
    token = service.rota("token", "create", "ada").stdout.strip()
    text = as_yaml(FILE | {"secrets": {"KEY": {"from_env": "ONLY_HERE"}}})
    text = text.replace("echo hi", "echo one; sleep 1; echo two; exit 3")
    applied = far("apply", "-", stdin=text, ONLY_HERE="hunter2")
    assert applied.stdout.endswith("warehouse: 5 created.\n"), applied.stderr
    ran = far("run", "warehouse/load", "--wait")
    assert (ran.returncode, ran.stdout) == (1, "one\ntwo\n")
    for line in ("export warehouse", "runs --limit 1", "logs 99"):
        near, there = service.rota(*line.split()), far(*line.split())
        assert (there.returncode, there.stdout, there.stderr) == (
            near.returncode,
            near.stdout,
            near.stderr,
        )
    refused = far("runs", ROTA_TOKEN="rota_api_wrong")
    assert (refused.returncode, "token" in refused.stderr) == (1, True)
    assert not (tmp_path / "far").exists()


@pytest.mark.one_database
def test_plain_http_is_for_loopback_and_a_token_is_needed(rota, monkeypatch):
    monkeypatch.delenv("ROTA_TOKEN", raising=False)
    assert "loopback only" in rota("runs", "--url", "http://rota.invalid").err
    assert "ROTA_TOKEN" in rota("runs", "--url", "https://rota.invalid").err
