import sqlite3
from contextlib import closing, contextmanager

import psycopg

from tests.support.service import eventually


@contextmanager
def outage(service, database_url):
    """PostgreSQL turns everybody away; SQLite is locked, so that writers hang."""
    if not database_url:
        with closing(sqlite3.connect(service.folder / "home/rota.sqlite3", timeout=60)) as file:
            file.execute("BEGIN IMMEDIATE")
            yield
        return
    server, _, name = database_url.rpartition("/")
    with psycopg.connect(f"{server}/postgres", autocommit=True) as other:
        other.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        ended = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        other.execute(ended, [name])
        try:
            yield
        finally:
            other.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_results_outlast_an_outage_and_the_agents_death_in_it(held, database_url):
    service, results = held.service, held.folder / "home/agent/results"
    for run_id, agent_dies in ((1, False), (2, True)):
        held.started(run_id)
        with outage(service, database_url):
            held.let_go()
            eventually(lambda: list(results.glob("*.json")))
            if agent_dies:
                service.child("agent").kill()
        assert held.ended()[-1]["state"] == "succeeded"
        assert service.rota("logs", run_id).stdout == "a\0b\ufffd\n"
        eventually(lambda: not list(results.iterdir()))
        if not agent_dies:
            (held.folder / "go").unlink()
            held.ask()
