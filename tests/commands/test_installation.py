import sqlite3
import stat
from contextlib import closing

import pytest

from tests.support.ports import free_port

one_database = pytest.mark.one_database


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def assert_refused(result, *words):
    assert result.code == 1
    assert result.err.count("\n") == 1
    assert all(word in result.err for word in words), result.err


def test_reading_or_a_bad_file_creates_nothing(machine):
    assert_refused(machine("runs"), "no database yet", "rota serve")
    assert machine("apply", "-", stdin="project: [").code == 2
    assert not machine.home.exists()


def test_first_commands_at_once_share_one_private_installation(machine, tmp_path):
    names = ["first", "second", "third"]
    for name in names:
        (tmp_path / name).write_text(f"project: {name}")
    for process in [machine.start("apply", tmp_path / name) for name in names]:
        assert process.communicate(timeout=120)[1] == ""
    assert sorted(machine.sql("SELECT name FROM scheduling_project")) == [(n,) for n in names]
    assert mode(machine.home) == 0o700
    assert mode(machine.home / "secret.key") == 0o600
    assert machine.database_url or mode(machine.home / "rota.sqlite3") == 0o600


@one_database
@pytest.mark.parametrize(("content", "expected"), [([], 0o700), (["notes.txt"], 0o755)])
def test_only_an_empty_folder_is_made_private(machine, content, expected):
    machine.home.mkdir()
    machine.home.chmod(0o755)
    for name in content:
        (machine.home / name).touch()
    machine.create()
    assert mode(machine.home) == expected


@one_database
def test_a_folder_that_cannot_be_made_is_one_line(machine, tmp_path):
    (tmp_path / "file").touch()
    assert_refused(machine("cancel", "1", ROTA_HOME=tmp_path / "file" / "home"), "ROTA_HOME")


def test_a_new_installation_refuses_a_short_key(machine):
    assert_refused(machine("upgrade", ROTA_SECRET_KEY="short"), "at least 32 characters")


def test_a_wrong_or_missing_key_is_refused_and_never_replaced(machine):
    machine.create()
    key_file = machine.home / "secret.key"
    key = key_file.read_text().strip()
    assert_refused(machine("runs", ROTA_SECRET_KEY="another"), "not this database's")
    key_file.unlink()
    assert_refused(machine("cancel", "1"), "key is missing")
    assert machine("runs", ROTA_SECRET_KEY=key).code == 0
    assert not key_file.exists()


def test_a_database_from_a_newer_version_is_refused(machine):
    machine.create()
    machine.sql(
        "INSERT INTO django_migrations (app, name, applied) "
        "VALUES ('scheduling', '9999_later', '2030-01-01')"
    )
    assert_refused(machine("runs"), "newer version")


def test_an_upgrade_waits_for_other_processes_and_copies_sqlite_first(machine):
    machine.create()
    machine.sql("DELETE FROM django_migrations WHERE app = 'sessions'")
    machine.sql("DROP TABLE django_session")
    machine.sql(
        "INSERT INTO scheduling_process (token, kind, host, pid, started_at, seen_at, stopped) "
        "VALUES ('t', 'scheduler', 'elsewhere', 77, '2999-01-01', '2999-01-01', false)"
    )
    assert_refused(machine("runs"), "scheduler, process 77 on elsewhere")

    machine.sql("UPDATE scheduling_process SET stopped = true")
    assert "is up to date" in machine("migrate").out
    assert machine.sql("SELECT count(*) FROM django_session") == [(0,)]
    if not machine.database_url:
        [copy] = machine.home.glob("*.before-upgrade-*")
        assert mode(copy) == 0o600
        with closing(sqlite3.connect(copy)) as old:
            assert old.execute("SELECT name FROM scheduling_project").fetchall() == [("warehouse",)]
            assert not old.execute(
                "SELECT 1 FROM django_migrations WHERE app='sessions'"
            ).fetchall()


@one_database
def test_an_ordinary_command_does_not_load_the_migrations(machine):
    machine.create()
    imports = machine("runs", PYTHONVERBOSE="1").err
    assert "scheduling.installation" in imports
    assert "0001_initial" not in imports


@one_database
def test_an_unreachable_database_is_one_line_without_its_password(machine):
    url = f"postgresql://rota:hunter2@127.0.0.1:{free_port()}/rota"
    result = machine("runs", ROTA_DATABASE_URL=url)
    assert_refused(result, "Cannot use the database")
    assert "hunter2" not in result.err


@one_database
def test_createsuperuser_creates_the_database(machine):
    assert machine("createsuperuser").code == 2  # there is no terminal
    arguments = ["--noinput", "--username=admin", "--email=admin@example.com"]
    assert machine("createsuperuser", *arguments, DJANGO_SUPERUSER_PASSWORD="x").code == 0
    assert machine.sql("SELECT username, is_superuser FROM scheduling_user") == [("admin", 1)]
