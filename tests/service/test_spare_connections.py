import urllib.request

import psycopg
import pytest

OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


def test_requests_share_a_few_connections_and_replace_those_that_were_cut(
    idle_service, database_url
):
    if not database_url:
        pytest.skip("It is run with --database=postgresql.")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def is_up():
        try:
            with direct.open(f"{idle_service.url}/health/web", timeout=30):
                return True
        except OSError:
            return False

    idle_service.is_up = is_up
    idle_service.start(command="web")
    with psycopg.connect(database_url, autocommit=True) as own:

        def sessions():
            """How many the database has ever had. Each is counted by the time that it ends."""
            own.execute(f"SELECT pg_terminate_backend(pid, 5000) {OTHERS}")
            query = "SELECT sessions FROM pg_stat_database WHERE datname = current_database()"
            return own.execute(query).fetchone()[0]

        before = sessions()
        assert [is_up() for _ in range(30)] == [True] * 30
        assert sessions() - before < 15
