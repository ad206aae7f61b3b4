"""Commands against a real `rota serve`."""

import json


def test_waiting_streams_the_output_and_exits_as_the_run_did(service):
    commands = {"good": 'echo "é $ROTA_BUSINESS_DATE"', "bad": "echo oops; exit 3"}
    operations = {
        name: {"steps": [{"name": "run", "kind": "command", "command": command}]}
        for name, command in commands.items()
    }
    service.apply(json.dumps({"project": "p", "operations": operations}))

    good = service.rota("run", "p/good", "--wait", "--as-of=2026-02-03")
    assert (good.returncode, good.stdout, good.stderr) == (0, "é 2026-02-03\n", "")
    bad = service.rota("run", "p/bad", "--wait")
    assert (bad.returncode, bad.stdout) == (1, "oops\n")
    assert "3" in bad.stderr.partition("failed")[2]
    assert service.rota("logs", service.runs("--state=failed")[0]["id"]).stdout == "oops\n"
