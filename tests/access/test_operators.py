"""An operator never chooses what code runs, and nobody borrows an administrator's reach."""

import socket

import pytest

from scheduling.actions.connections import try_connection
from scheduling.actions.operations import save_operation
from scheduling.actions.restarts import Restart, restart
from scheduling.actions.starting import run_job, run_operation
from scheduling.actions.values import save_value
from scheduling.databases import DatabaseError, connect
from scheduling.databases.confinement import confine
from scheduling.models import ProjectValue, Role
from scheduling.shapes import Invalid, parse_duration
from scheduling.specs import OperationSpec
from scheduling.specs.order import RunOrder
from scheduling.specs.steering import objection
from scheduling.specs.stored_values import ConnectionSpec, SecretSpec, VariableSpec
from tests.access.support import editor, member
from tests.support.factories import ADMIN, make_job, make_operation, make_project, tick


def spec_with(step, name="X", **setting):
    step = {"kind": "command", "command": step} if isinstance(step, str) else step
    steps = [{"name": "run", **step}]
    return OperationSpec.parse({"name": "load", "settings": {name: setting}, "steps": steps})


def run_with(operation, by, **values):
    return run_operation(operation, by=by, order=RunOrder(values=values))


@pytest.mark.parametrize(
    "name",
    ["PATH", "LD_PRELOAD", "PYTHONPATH", "BASH_ENV", "ENV", "https_proxy", "DB_HOST", "PGHOST"],
)
def test_a_name_that_programs_obey_is_not_an_operators_to_set(name):
    assert "this name" in objection(spec_with("./load", name), name, "other")
    assert not objection(spec_with("./load", name, type="choice", choices=["a"]), name, "a")


@pytest.mark.parametrize(
    "step",
    [
        "$X",
        'cd /srv && "${X}" --all',
        "if true; then ./jobs/$X.sh; fi",
        'A=1 sudo -u etl "$X"',
        'Y=$X; eval "$Y"',
        'sh -c "echo $X"',
        "python3 $X",
        "echo $($X)",
        'echo "$X" | bash',
        "ssh $X uptime",
        {"kind": "command", "argv": ["bash", "-c", "$X"]},
        {"kind": "python", "function": "os:system", "args": ["${X}"]},
        {"kind": "http", "url": "${X}/hook"},
        {"kind": "http", "url": "https://${X}.example.com/"},
        {"kind": "email", "to": ["${X}"], "subject": "Rows"},
    ],
)
def test_a_value_that_a_step_runs_or_sends_to_is_not_an_operators_to_give(step):
    assert objection(spec_with(step), "X", "other")


@pytest.mark.parametrize(
    "step",
    [
        'echo "$X"',
        './load.sh --region "$X" && echo done',
        'python3 load.py "$X"',
        {"kind": "python", "function": "reports:build", "args": ["${X}"]},
        {"kind": "http", "url": "https://example.com/${X}"},
    ],
)
def test_plain_words_that_are_only_data_are(step):
    assert objection(spec_with(step), "X", "São Paulo north-east") == ""


@pytest.mark.parametrize("text", ["a; reboot", "$(id)", "--exec", "a -x", "/tmp/x", "..", "a\nb"])
def test_a_program_gets_only_plain_words_from_an_operator(text):
    assert "plain words" in objection(spec_with("./load $X"), "X", text)
    query = {"kind": "sql", "connection": "db", "statements": "SELECT :X"}
    assert objection(spec_with(query), "X", text) == ""


def test_an_operator_picks_no_secret_and_may_leave_values_as_they_are():
    for name in ("KEY", "OTHER"):
        save_value(make_project(), SecretSpec(name=name, value="hunter2"), by=ADMIN)
    settings = {"KEY": {"type": "secret"}, "PATH": {"default": "/bin"}, "DAY": {"default": "x"}}
    operation, operator = make_operation(settings=settings), member(Role.OPERATOR)
    for values in ({"KEY": "OTHER"}, {"PATH": "bin"}):
        with pytest.raises(Invalid, match="Only an editor"):
            run_with(operation, operator, **values)
        run_with(operation, editor(), **values)
    with pytest.raises(Invalid, match="no such setting"):
        run_with(operation, operator, LD_PRELOAD="x")
    assert run_with(operation, operator, KEY="KEY", PATH="/bin", DAY="monday").pk
    with pytest.raises(Invalid, match="Only an editor"):
        run_with(operation, editor(trusted=False), PATH="bin")


def test_a_value_is_followed_into_children():
    make_operation("child", "$TOOL", settings={"TOOL": {"default": "true"}})
    step = {"kind": "operation", "operation": "child", "values": {"TOOL": "${X}"}}
    parent = save_operation(make_project(), spec_with(step, default="true"), by=ADMIN)
    with pytest.raises(Invalid, match="in “child”, a step runs it"):
        run_with(parent, member(Role.OPERATOR), X="other")


def test_children_and_chains_stay_within_their_project():
    make_operation("theirs", project=make_project("other"))
    member(Role.EDITOR, make_project("other"))
    step = {"kind": "operation", "operation": "theirs"}
    with pytest.raises(Invalid, match=r"There is no operation “theirs”\.$"):
        save_operation(make_project(), spec_with(step, default=""), by=editor())
    with pytest.raises(Invalid, match=r"no operation “theirs”"):
        make_job(after={"operations": ["theirs"]})


def test_an_operator_restarts_only_on_the_deployed_revision_with_values_that_suit_it(agent):
    operation = save_operation(make_project(), spec_with("echo $X", default="a"), by=ADMIN)
    operator = member(Role.OPERATOR)
    run = run_with(operation, operator, X="other")
    agent.work()
    restart(run, Restart(), by=operator)
    save_operation(make_project(), spec_with("$X", default="a"), by=ADMIN, operation=operation)
    with pytest.raises(Invalid, match="no longer deployed"):
        restart(run, Restart(), by=operator)
    with pytest.raises(Invalid, match="a step runs it"):
        restart(run, Restart(revision="deployed"), by=operator)
    assert restart(run, Restart(), by=editor()).revision == run.revision


def test_an_administrators_reach_is_not_lent_to_a_later_change(agent):
    project, by = make_project(), editor()
    call = spec_with({"kind": "http", "url": "${X}/hook"}, default="https://example.com")
    operation = save_operation(project, call, by=ADMIN)

    def trusted(run):
        tick()
        [assignment] = agent.claim()
        agent.finish()
        assert assignment.run_id == run.pk
        return assignment.grants.trusted

    assert trusted(run_with(operation, member(Role.OPERATOR)))
    assert not trusted(run_with(operation, by, X="https://example.org"))
    assert not trusted(run_job(make_job(operation=operation, values={"X": "https://b"}), by=ADMIN))
    variable = VariableSpec(name="X", value="https://example.net")
    save_value(project, variable, by=by)
    assert not trusted(run_with(operation, ADMIN))
    save_value(project, variable, by=ADMIN)
    assert trusted(run_with(operation, by))
    save_operation(project, OperationSpec.take(call, description="x"), by=by, operation=operation)
    assert not trusted(run_with(operation, ADMIN))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("sqlite://", "a file or a socket"),
        ("sqlite:///{folder}/x.db", "a file or a socket"),
        ("postgresql:///db?host={folder}", "a file or a socket"),
        ("postgresql://127.0.0.1:{port}/db?passfile={folder}", "the option “passfile”"),
        ("postgresql://127.0.0.1:{port}/db?rota_allowed_networks=127.0.0.1", "the option"),
        ("postgresql://127.0.0.1:{port}/db", "ROTA_ALLOWED_NETWORKS"),
    ],
)
def test_an_owner_saves_no_connection_to_a_file_or_a_private_address(url, cause, tmp_path, port):
    spec = ConnectionSpec(name="db", value=url.format(folder=tmp_path, port=port))
    with pytest.raises(Invalid, match=cause):
        save_value(make_project(), spec, by=member(Role.OWNER))
    assert not ProjectValue.objects.exists()


def test_an_owners_connection_is_held_to_the_allowed_networks_at_each_use(settings, port):
    settings.ROTA_ALLOWED_NETWORKS = "127.0.0.1"
    owner, url = member(Role.OWNER), f"postgresql://u:p@127.0.0.1:{port}/db"
    value = save_value(make_project(), ConnectionSpec(name="db", value=url), by=owner)
    with pytest.raises(Invalid, match="refused"):
        try_connection(value, by=owner)
    settings.ROTA_ALLOWED_NETWORKS = ""
    with pytest.raises(Invalid, match="ROTA_ALLOWED_NETWORKS"):
        try_connection(value, by=ADMIN)
    with (
        pytest.raises(DatabaseError, match="ROTA_ALLOWED_NETWORKS"),
        connect(confine(url, ""), timeout=parse_duration("1s")),
    ):
        pass


@pytest.fixture
def port():
    """Of a socket of the test's own, which refuses whoever comes."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
