import os

import pytest

from scheduling.files.apply import apply
from scheduling.files.document import Document
from scheduling.files.project_file import ProjectFile, export
from scheduling.files.value_entries import reading_from
from scheduling.files.writing import as_yaml
from scheduling.models import Project, ProjectValue
from scheduling.shapes import Invalid
from tests.support.factories import ADMIN

pytestmark = pytest.mark.usefixtures("db", "clock")

FILE = """
project: bank
variables: {REGION: eu, PADDED: 007, RATE: 1.10, LIVE: true, EMPTY: ""}
secrets:
  TOKEN: {from_env: GIVEN}
connections:
  days: {url: "postgresql://ada:hunter2@127.0.0.1/days"}
environments:
  default:
    variables: {BATCH_SIZE: 1000}
    secrets:
      TOKEN: {from_env: GIVEN}
"""
SCHEDULE = "schedules: {asked: {triggers: [{kind: sql, connection: days, query: SELECT 1}]}}"


@pytest.fixture(autouse=True)
def _given(monkeypatch):
    monkeypatch.setenv("GIVEN", "hunter2")


def put(text, **options):
    document = Document.decode("f", text.encode())
    with document.locating(), reading_from(os.environ):
        effects = apply(ProjectFile.parse(document.data), by=ADMIN, **options)
    return [f"{each.action} {each.kind} {each.name}" for each in effects]


def stored():
    return {str(row): row.reveal() for row in ProjectValue.objects.all()}


def test_a_file_stores_each_value_as_written_and_a_second_time_changes_nothing():
    assert "created secret TOKEN in default" in put(FILE)
    assert stored() == {
        **{"REGION": "eu", "PADDED": "007", "RATE": "1.10", "LIVE": "true", "EMPTY": ""},
        **{"BATCH_SIZE in default": "1000", "TOKEN": "hunter2", "TOKEN in default": "hunter2"},
        "days": "postgresql://ada:hunter2@127.0.0.1/days",
    }
    assert put(FILE) == []


def test_an_export_holds_names_alone_and_applying_it_keeps_the_values(monkeypatch):
    put(FILE + SCHEDULE)
    before, data = stored(), export(Project.objects.get())
    monkeypatch.delenv("GIVEN")
    assert "hunter2" not in as_yaml(data)
    assert data["environments"] == {
        "default": {"secrets": {"TOKEN": {}}, "variables": {"BATCH_SIZE": 1000}}
    }
    assert put(as_yaml(data), prune=True) == []
    assert stored() == before


def test_a_changed_secret_is_reported_by_name(monkeypatch):
    put(FILE)
    monkeypatch.setenv("GIVEN", "new")
    assert put(FILE, dry_run=True) == ["changed secret TOKEN", "changed secret TOKEN in default"]
    assert stored()["TOKEN"] == "hunter2"


def test_only_pruning_deletes_what_the_file_leaves_out():
    put(FILE)
    smaller = "project: bank\nsecrets:\n  TOKEN:\n"
    assert put(smaller) == []
    put(smaller, prune=True)
    assert stored() == {"TOKEN": "hunter2"}


def test_pruning_spares_a_connection_that_the_file_still_uses():
    put(FILE + SCHEDULE)
    with pytest.raises(Invalid, match="“asked” still uses the connection “days”"):
        put(f"project: bank\n{SCHEDULE}", prune=True)
    put("project: bank", prune=True)
    assert stored() == {}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("secrets: {A: hunter2}", "secrets.A: Write {from_env: NAME}"),
        ("secrets: {A: {value: hunter2}}", "secrets.A.value: There is no such key"),
        ("secrets: {A: {url: hunter2}}", "secrets.A.url: There is no such key"),
        ("secrets: {A: {from_env: hunter2}}", "secrets.A.from_env: That environment variable"),
        ("secrets: {A: {from_env: ROTA_SECRET_KEY}}", "secrets.A.from_env: Variables that start"),
        ("secrets: {A: {}}", "secrets.A: Nothing is stored"),
        ("connections: {a: {from_env: GIVEN}}", "connections.a: A URL looks like"),
        ("connections: {a: {from_env: GIVEN, url: x}}", "connections.a.url: Give url or from_env"),
        ("variables: {a-b: 1}", "variables.a-b: Use letters"),
        ("variables: {A: [1]}", "variables.A: Expected text"),
        ("variables: [A]", "variables: Expected keys"),
        ("environments: {test: {variables: {A: 1}}}", "environments.test: There is no environment"),
        ("environments: {a: {deploy: soon}}", "environments.a.deploy: Input should be"),
        ("environments: {default: {variable: {}}}", "environments.default.variable: There is no"),
    ],
)
def test_a_fault_is_placed_and_quotes_no_secret(line, words):
    with pytest.raises(Invalid) as error:
        put(f"project: bank\n{line}")
    assert str(error.value).startswith(f"f:2: {words}")
    assert "hunter2" not in str(error.value)
    assert not Project.objects.exists()


def test_deploy_creates_an_environment_and_is_exported_with_its_values():
    text = "project: bank\nenvironments: {test: {deploy: manual, variables: {A: b}}}"
    assert put(text)[1:] == ["created environment test", "created variable A in test"]
    data = export(Project.objects.get())
    assert data["environments"] == {"test": {"deploy": "manual", "variables": {"A": "b"}}}
    assert put(as_yaml(data), prune=True) == []
