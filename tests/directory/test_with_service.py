from tests.directory.conftest import SETTINGS
from tests.directory.slapd import READER_PASSWORD
from tests.remote.conftest import site  # noqa: F401
from tests.support.service import ROTA


def test_a_run_logs_its_summary_or_fails_with_the_cause(site, ldap):  # noqa: F811
    token = site.add_agent("far")
    site.scheduler()
    site.agent("far", site.web().url, token)
    site.launch("near", [*ROTA, "agent"], site.environment)
    site.grant("far")
    ldap.person("ann")
    ldap.group("ops", "ann")
    steps = {"sync": ldap.step(), "empty": ldap.step(user_filter="(uid=nobody)")}
    operations = {name: {"steps": [step], "settings": SETTINGS} for name, step in steps.items()}
    site.environment["READER"] = READER_PASSWORD
    secrets = {"PASSWORD": {"from_env": "READER"}}
    operations["sync"]["agent_group"] = "far"  # which has no database
    site.define(secrets=secrets, operations=operations)

    done = site.rota("run", "p/sync", "--wait")
    assert done.returncode == 0, done.stderr
    assert "Users created (1): ann\nGroups created (1): ops\n" in done.stdout

    failed = site.rota("run", "p/empty", "--wait")
    assert failed.returncode == 1
    assert "found nobody with a username. Nothing was changed." in failed.stderr
