import sqlite3

import psycopg
import pytest

from tests.agents.bench import AWKWARD, sh
from tests.support.postgres import new_database

TABLE = "CREATE TABLE t (n integer, note text); INSERT INTO t VALUES (1, 'a;b'), (2, NULL)"


def sql(*statements, name="query", **options):
    return {"name": name, "kind": "sql", "connection": "db", "statements": statements, **options}


@pytest.fixture
def sqlite_url(tmp_path):
    sqlite3.connect(tmp_path / "own.db").close()
    return f"sqlite:///{tmp_path}/own.db"


@pytest.fixture(params=["sqlite", "postgresql"])
def run(request, bench, sqlite_url):
    url = sqlite_url
    if request.param == "postgresql":
        url = new_database(request.getfixturevalue("postgres_server"))
    grants = {"connections": {"db": url, "other": sqlite_url}}
    return lambda *steps, **options: bench.run(*steps, grants=grants, **options)


def test_values_are_bound_and_the_work_is_committed(run):
    given = {"values": {"NOTE": AWKWARD, "N": "3"}, "settings": {"N": {"type": "integer"}}}
    first = run(sql(TABLE, "INSERT INTO t VALUES (:N, :NOTE); -- the :end"), **given)
    assert first.state == "succeeded", first.reason
    read = sql("SELECT note, ':N' AS plain FROM t WHERE n = 3", outputs=["NOTE", "PLAIN"])
    assert run(read, sh('printf "%s %s" "$NOTE" "$PLAIN"')).log.endswith(f"\n{AWKWARD} :N")


def test_dates_of_the_run_compare_with_columns(run):
    fill = "CREATE TABLE d (day date); INSERT INTO d VALUES ('2030-03-29'), ('2030-03-30')"
    step = sql(fill, "SELECT day FROM d WHERE day = :ROTA_BUSINESS_DATE")
    assert run(step).log.endswith("1 row(s)]\nday\n2030-03-29\n")


@pytest.mark.parametrize(
    ("last", "options", "reason"),
    [
        ("SELECT * FROM absent", {}, "absent"),
        ("SELECT :NOTHING", {}, "Nothing fills :NOTHING."),
        ("SELECT n FROM t", {"check": "rows > 2"}, "does not hold: rows is 2, value is 1."),
        ("SELECT n FROM t", {"check": "m > 2"}, "there is no value “m”"),
        ("DELETE FROM t", {"check": "rows > 2"}, "must be a query"),
        ("SELECT n FROM t", {"outputs": ["M"]}, "no such column"),
        ("SELECT n FROM t", {"compare_with": "SELECT 1"}, "1 row(s) only in the first, 0 row"),
        ("SELECT 1", {"compare_with": "SELECT 1 FROM t"}, "1 row(s) only in the second"),
    ],
)
def test_a_failure_names_its_cause_and_rolls_back(run, last, options, reason):
    failed = run(sql(TABLE, last, **options))
    assert reason in failed.reason
    assert "Traceback" not in failed.log
    assert run(sql(TABLE)).state == "succeeded"


def test_a_check_sees_the_first_row_and_the_runs_values(run):
    step = sql(
        TABLE, "SELECT sum(n) * 0.5 AS half FROM t", check="half == 1.5 and value < int(TOP)"
    )
    assert run(step, values={"TOP": "2"}).state == "succeeded"


def test_rows_compare_in_any_order_across_databases(run):
    other = {"compare_with": "SELECT 2, 0.2 UNION ALL SELECT 1, 0.1", "compare_connection": "other"}
    steps = sql(TABLE, name="fill"), sql("SELECT n, n * 0.1 FROM t ORDER BY n", **other)
    assert run(*steps).state == "succeeded"


def test_vacuum_needs_no_transaction(run):
    assert run(sql("VACUUM")).state == "failed"
    assert run(sql("VACUUM", autocommit=True)).state == "succeeded"


def test_a_missing_connection_is_named(bench):
    assert "There is no connection “db” in default." in bench.run(sql("SELECT 1")).reason


def test_a_triggers_body_stays_one_statement(bench, sqlite_url):
    script = f"""{TABLE}; CREATE TRIGGER g AFTER DELETE ON t BEGIN
        INSERT INTO t VALUES (CASE WHEN 1 THEN 7 END, ''); INSERT INTO t VALUES (8, ''); END;
        DELETE FROM t WHERE n = 1; SELECT sum(n) FROM t"""
    step = sql(script, check="value == 17")
    assert bench.run(step, grants={"connections": {"db": sqlite_url}}).reason == ""


def test_a_cancel_ends_the_query_on_the_server(bench, postgres_server):
    url = new_database(postgres_server)
    step = sql("DO $$ BEGIN PERFORM 1; PERFORM pg_sleep(300); END $$; SELECT 1")
    with psycopg.connect(url, autocommit=True) as watcher:

        def sleepers():
            asleep = (
                "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = %s"
            )
            return watcher.execute(asleep, [watcher.info.dbname]).fetchall()

        attempt = bench.start(step, grants={"connections": {"db": url}})
        bench.until(sleepers)
        bench.cancel(attempt)
        assert bench.finish(attempt).state == "cancelled"
        assert not sleepers()


def test_an_endless_sqlite_query_times_out(bench, sqlite_url, short_grace):
    endless = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c"
    run = bench.run(sql(endless, timeout="1s"), grants={"connections": {"db": sqlite_url}})
    assert run.state == "timed_out"
