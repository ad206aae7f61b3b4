"""Definitions as a file: by the API, the upload page and `--dry-run`; and its JSON Schema."""

import json
import re
from base64 import b64encode
from pathlib import Path

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from jsonschema import Draft202012Validator

from scheduling.files.project_file import export
from scheduling.files.schema import file_schema
from scheduling.files.sections import SECTIONS
from scheduling.files.writing import as_yaml
from scheduling.models import Job, Project, ProjectValue, Schedule
from tests.api.support import FILE
from tests.support.factories import make_jobs

TESTS = Path(__file__).parents[1]
LATER = as_yaml(FILE).replace("0 2 * * *", "0 3 * * *")
READS_THE_SERVER = as_yaml(FILE | {"secrets": {"LOOT": {"from_env": "PRIVATE"}}})


def upload(client, text, **fields):
    file = SimpleUploadedFile("warehouse.yaml", text.encode())
    return client.post("/projects/upload/", {"file": file, **fields})


def test_applying_twice_changes_nothing_and_the_export_applies(api):
    assert api("POST /apply", FILE)["summary"] == "warehouse: 4 created."
    assert api("POST /apply", FILE)["effects"] == []
    text = api.send(f"GET /projects/{Project.objects.get().pk}/file?format=yaml").text
    assert api("POST /apply?prune=true", text, content_type="application/yaml")["effects"] == []


def test_a_dry_run_gives_the_diff_the_times_and_a_code_for_just_that(api):
    api("POST /apply", FILE)
    later = yaml.safe_load(LATER)
    told = api("POST /apply?dry_run=true", later)
    assert "+   expression: 0 3 * * *" in told["effects"][0]["diff"]
    [shift] = told["next_times"]
    assert (shift["before"][0], shift["after"][0]) == (
        "2030-03-05T02:00:00Z",
        "2030-03-05T03:00:00Z",
    )
    assert Job.objects.get().next_due_at.hour == 2
    assert api.status(f"POST /apply?expect={told['code']}", later | {"description": "x"}) == 412
    assert Job.objects.get().next_due_at.hour == 2
    api(f"POST /apply?expect={told['code']}", later)
    assert Job.objects.get().next_due_at.hour == 3


def test_the_command_shows_the_first_times_that_differ(api, rota, tmp_path):
    api("POST /apply", FILE)
    (file := tmp_path / "f.yaml").write_text(as_yaml(FILE).replace("0 2 * * *", "0 2 * * 1-5"))
    lines = rota("apply", file, "--dry-run").out.splitlines()
    assert "  -   expression: 0 2 * * *" in lines
    before, after = lines[lines.index("next times of load") + 1 :][:2]
    assert before.startswith("  - Sat 2030-03-09 02:00:00 UTC, Sun")
    assert after.startswith("  + Mon 2030-03-11 02:00:00 UTC, Tue")


def test_adding_a_job_takes_as_many_queries_in_a_large_project(api):
    def add(name):
        with CaptureQueriesContext(connection) as asked:
            api("POST /apply", {"project": "warehouse", "jobs": {name: FILE["jobs"]["load"]}})
        return len(asked)

    api("POST /apply", FILE)
    few = add("second")
    make_jobs(50, Schedule.objects.get())
    assert add("third") == few


def test_a_file_that_is_sent_never_reads_the_servers_environment(api, visitor, client, monkeypatch):
    monkeypatch.setenv("PRIVATE", "hunter2")
    _, failure = api.refusal("POST /apply", READS_THE_SERVER, content_type="application/yaml")
    assert failure["problems"][0]["path"] == ["secrets", "LOOT", "from_env"]
    assert "Only `rota apply` reads from_env" in upload(client, READS_THE_SERVER).text
    call = {"arguments": ["f"], "file": b64encode(READS_THE_SERVER.encode()).decode()}
    assert "is not set" in api("POST /commands/apply", call)["error"]
    assert not ProjectValue.objects.exists()


def test_the_upload_page_applies_only_what_it_showed(api, visitor, client):
    api("POST /apply", FILE)
    shown = upload(client, LATER).text
    assert "<ins>+ Tue 2030-03-05 03:00:00 UTC" in shown
    seen = re.search(r'name="seen" value="(\w+)"', shown)[1]
    assert "has changed since" in upload(client, LATER.replace("0 3", "0 4"), seen=seen).text
    assert Job.objects.get().next_due_at.hour == 2
    assert "HX-Redirect" in upload(client, LATER, seen=seen)
    assert Job.objects.get().next_due_at.hour == 3
    assert "warehouse.yaml:2: job: There is no such key" in upload(client, "project: a\njob:").text


@pytest.mark.parametrize("name", ["runs/example.yaml", "files/warehouse.yaml"])
def test_the_schema_accepts_a_file_as_an_editor_reads_it(name):
    data = json.loads(json.dumps(yaml.safe_load((TESTS / name).read_text()), default=str))
    Draft202012Validator(file_schema()).validate(data)


def test_the_schema_is_published_and_knows_every_section(api, rota, client):
    schema = client.get("/api/v1/file-schema.json").json()
    assert schema == json.loads(rota("schema").out)
    Draft202012Validator.check_schema(schema)
    assert {section.key for section in SECTIONS} <= schema["properties"].keys()
    assert rota("apply", TESTS / "files/warehouse.yaml").code == 0
    validator = Draft202012Validator(schema)
    validator.validate(export(Project.objects.get()))
    for wrong in ({"job": {}}, {"jobs": {"a": {"operation": "a", "schedul": "b"}}}):
        assert not validator.is_valid(FILE | wrong)
    assert not validator.is_valid(FILE | {"operations": {"a": {"steps": [{"kind": "shell"}]}}})
