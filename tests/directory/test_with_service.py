import json

from tests.directory.conftest import SETTINGS
from tests.directory.slapd import READER_PASSWORD


def test_a_run_logs_its_summary_or_fails_with_the_cause(service, ldap):
    ldap.person("ann")
    ldap.group("ops", "ann")
    steps = {"sync": ldap.step(), "empty": ldap.step(user_filter="(uid=nobody)")}
    operations = {name: {"steps": [step], "settings": SETTINGS} for name, step in steps.items()}
    service.environment["READER"] = READER_PASSWORD
    secrets = {"PASSWORD": {"from_env": "READER"}}
    service.apply(json.dumps({"project": "people", "secrets": secrets, "operations": operations}))

    done = service.rota("run", "people/sync", "--wait")
    assert done.returncode == 0, done.stderr
    assert "Users created (1): ann\nGroups created (1): ops\n" in done.stdout

    failed = service.rota("run", "people/empty", "--wait")
    assert failed.returncode == 1
    assert "found nobody with a username. Nothing was changed." in failed.stderr
