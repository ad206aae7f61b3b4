import os
import signal
import socket
import sqlite3
import subprocess
import sys
from datetime import timedelta

import pytest
from django.db import connection as own

from scheduling.databases import DatabaseError, OwnDatabase, bound, connect, parse_url
from scheduling.shapes import Invalid
from tests.values.support import store

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"


def run(url, *statements, values=None, seconds=20, **options):
    with connect(url, timeout=timedelta(seconds=seconds), **options) as connection:
        for statement in statements:
            result = connection.execute(*bound(statement, values or {}))
        return [tuple(row) for row in result] if result.returns_rows else None


def refusal(url, *statements, **options):
    with pytest.raises(DatabaseError) as error:
        run(url, *statements, **options)
    return str(error.value)


def test_statements_commit_together_or_not_at_all(theirs):
    run(theirs.url, "INSERT INTO times VALUES ('2030-01-01')")
    assert "nowhere" in refusal(theirs.url, "DROP TABLE times", "SELECT * FROM nowhere")
    assert theirs.run("SELECT count(*) FROM times") == [(1,)]


def test_vacuum_runs_without_a_transaction(theirs):
    assert "transaction" in refusal(theirs.url, "VACUUM")
    assert run(theirs.url, "VACUUM", "SELECT 1", autocommit=True) == [(1,)]


def test_values_are_bound_and_colons_in_quotes_and_comments_are_text(theirs):
    text = "$(touch x); '\" :a %s"
    query = "SELECT :a, ' :a 100%', 'it''s :b' /* :c */ -- :d"
    assert run(theirs.url, query, values={"a": text}) == [(text, " :a 100%", "it's :b")]
    assert refusal(theirs.url, "SELECT :b") == "Nothing fills :b."


def test_postgresql_casts_and_dollar_quotes_are_left_alone(postgres_database):
    url = postgres_database.url.replace("postgresql:", "postgres:")
    query = r"SELECT :n::int + 1, $x$ :n $x$, E'\' :n', (ARRAY[1, 2, 3])[2:3];"
    assert run(url, query, values={"n": "1"}, read_only=True) == [(2, " :n ", "' :n", [2, 3])]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM times",
        "DROP TABLE times",
        "SELECT 1; COMMIT; DELETE FROM times; COMMIT",
        "WITH gone AS (DELETE FROM times RETURNING at) SELECT * FROM gone",
        "PRAGMA user_version = 3",
    ],
)
def test_read_only_refuses_writes(theirs, statement):
    theirs.hold("09:00")
    assert refusal(theirs.url, statement, read_only=True)
    assert theirs.run("SELECT count(*) FROM times") == [(1,)]


def test_read_only_stops_a_function_that_writes(postgres_database):
    body = "DELETE FROM times; SELECT 1"
    postgres_database.run(f"CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS '{body}'")
    assert "read-only" in refusal(postgres_database.url, "SELECT wipe()", read_only=True)


@pytest.mark.parametrize("statement", ["ATTACH '{}' AS other", "VACUUM INTO '{}'"])
def test_read_only_makes_no_other_file(sqlite_file, tmp_path, statement):
    other = tmp_path / "other.db"
    assert refusal(sqlite_file.url, statement.format(other), read_only=True)
    assert not other.exists()


def test_read_only_allows_table_valued_functions(sqlite_file):
    assert run(sqlite_file.url, "SELECT value FROM json_each('[7]')", read_only=True) == [(7,)]


def test_an_endless_query_times_out(theirs):
    assert "no answer within 1s" in refusal(theirs.url, ENDLESS, seconds=1, read_only=True)


def test_a_frozen_server_times_out(postgres_database):
    with pytest.raises(DatabaseError, match="no answer within 1s"):  # noqa: SIM117
        with connect(postgres_database.url, timeout=timedelta(seconds=1)) as connection:
            backend = connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
            os.kill(backend, signal.SIGSTOP)
            try:
                connection.exec_driver_sql("SELECT 1")
            finally:
                os.kill(backend, signal.SIGCONT)


def test_a_server_that_never_greets_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://ada@127.0.0.1:{silent.getsockname()[1]}/x"
        assert "no answer within 1s" in refusal(url, seconds=1)


def test_a_missing_file_is_not_created(tmp_path):
    assert "does not exist" in refusal(f"sqlite:///{tmp_path}/missing.db", "SELECT 1")
    assert not (tmp_path / "missing.db").exists()


def test_a_file_that_is_no_database_is_named_so(tmp_path):
    (tmp_path / "notes").write_text("words " * 100)
    assert "not a database" in refusal(f"sqlite:///{tmp_path}/notes", "SELECT 1")


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    assert "pymysql" in refusal("mysql+pymysql://ada:hunter2@/x")


def test_errors_never_quote_the_password(postgres_server):
    url = postgres_server.replace("rota@", "rota:hunter2@")
    message = refusal(f"{url}/hunter2")
    assert 'database "***" does not exist' in message
    assert "hunter2" not in message + refusal(f"{url}/postgres?colour=hunter2")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2", "A URL looks like"),
        ("postgresql://ada:hunter2", "A URL looks like"),
        ("postgresql://ada:x@hunter2@host/db", "%40"),
        ("postgress://ada:hunter2@host/db", "knows no database “postgress”"),
        ("postgresql+asyncpg://ada:hunter2@host/db", "asynchronous"),
        ("sqlite:///relative.db", "full path"),
        ("sqlite:///file:/tmp/x.db?uri=true", "full path"),
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url, cause):
    with pytest.raises(DatabaseError, match=cause) as error:
        parse_url(url)
    assert "hunter2" not in str(error.value)


def own_urls(folder):
    facts = own.settings_dict
    if own.vendor == "sqlite":
        (folder / "link").symlink_to(facts["NAME"])
        return [f"sqlite:///{facts['NAME']}", f"sqlite:///{folder}/../{folder.name}/link"]
    port, name = facts["PORT"], facts["NAME"]
    return [
        f"postgresql://rota@127.0.0.1:{port}/{name}",
        f"postgres://rota@/?host=localhost&hostaddr=127.0.0.1&port={port}&dbname={name}",
    ]


def test_rotas_own_database_is_refused_however_it_is_spelt(transactional_db, tmp_path):
    for url in own_urls(tmp_path):
        with pytest.raises(OwnDatabase):
            run(url, "SELECT 1")
        with pytest.raises(Invalid, match="Rota's own database"):
            store("connection", "own", url)


@pytest.mark.one_database
def test_another_file_may_be_attached_but_not_rotas(transactional_db, sqlite_file, tmp_path):
    sqlite3.connect(tmp_path / "other.db").close()
    assert run(sqlite_file.url, f"ATTACH '{tmp_path}/other.db' AS other", "SELECT 1") == [(1,)]
    name = own.settings_dict["NAME"]
    for target in (f"'{name}'", f"'file:{name}'", f"'' || '{name}'"):
        assert "not allowed" in refusal(sqlite_file.url, f"ATTACH {target} AS rota")


def test_importing_needs_neither_django_nor_sqlalchemy():
    code = "import sys, scheduling.databases; print({'django', 'sqlalchemy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
