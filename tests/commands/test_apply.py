from pathlib import Path

import pytest

from scheduling.models import AuditEntry, Job, Project

pytestmark = pytest.mark.django_db

SAMPLE = Path(__file__).parents[1] / "files" / "warehouse.yaml"


@pytest.fixture
def edited(tmp_path):
    def write(*replacements):
        text = SAMPLE.read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "edited.yaml").write_text(text)
        return tmp_path / "edited.yaml"

    return write


def test_apply_says_what_it_does_and_does_nothing_the_second_time(rota, edited):
    lines = rota("apply", SAMPLE).out.splitlines()
    assert "created job Nightly load" in lines
    assert lines[-1] == "warehouse: 8 created, 1 switched off."
    assert rota("apply", SAMPLE).out == "warehouse: no changes.\n"
    changed = edited(("timeout: 3h", "timeout: 4h"), ("  Liveness:", "  # Liveness:"))
    assert rota("apply", changed, "--prune").out.splitlines() == [
        "changed operation load (timeout)",
        "deleted job Liveness",
        "warehouse: 1 changed, 1 deleted.",
    ]


def test_a_dry_run_says_the_same_and_saves_nothing(rota):
    *foretold, last = rota("apply", SAMPLE, "--dry-run").out.splitlines()
    assert "nothing was saved" in last
    assert not Project.with_deleted.exists()
    assert not AuditEntry.objects.exists()
    assert rota("apply", SAMPLE).out.splitlines()[:-1] == [
        line for line in foretold if not line.startswith((" ", "next times"))
    ]


def test_a_bad_file_names_each_line_entry_and_cause(rota, edited):
    file = edited(("timeout: 3h", "timout: 3h"), ("Europe/London", "Europe/Londn"))
    result = rota("apply", file)
    first, second = result.err.splitlines()
    assert result.code == 2
    assert first == (
        f"{file}:11: operations.load.timout: There is no such key here. Did you mean “timeout”?"
    )
    assert second.startswith(f"{file}:24: schedules.weeknights.timezone: ")


def test_a_missing_file_is_bad_input(rota, tmp_path):
    result = rota("apply", tmp_path / "absent.yaml")
    assert (result.code, "No such file" in result.err) == (2, True)


@pytest.mark.parametrize(("name", "options"), [("out.yaml", []), ("out.json", ["--json"])])
def test_an_export_applies_unchanged_and_rebuilds_the_project(rota, tmp_path, name, options):
    rota("apply", SAMPLE)
    exported = rota("export", "warehouse", *options).out
    (tmp_path / name).write_text(exported)
    assert rota("apply", tmp_path / name, "--prune").out == "warehouse: no changes.\n"
    (tmp_path / name).write_text(exported.replace("warehouse", "copy"))
    rota("apply", tmp_path / name)
    assert rota("export", "copy", *options).out == exported.replace("warehouse", "copy")
    assert Job.objects.exclude(next_due_at=None).count() == 4
