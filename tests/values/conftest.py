import sqlite3
from contextlib import closing

import psycopg
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.pages.conftest import visitor  # noqa: F401
from tests.support import postgres


class UsersDatabase:
    """Somebody's own database, with a table of times."""

    def __init__(self, url, opener):
        self.url, self._opener = url, opener
        self.is_sqlite = url.startswith("sqlite")
        self.run("CREATE TABLE times (at timestamp)")

    def run(self, statement):
        with closing(self._opener()) as opened:
            cursor = opened.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def hold(self, *times):
        self.run("DELETE FROM times")
        for time in times:
            day = "" if "-" in time else "2030-03-04 "
            self.run(f"INSERT INTO times VALUES ('{day}{time}:00')")


@pytest.fixture
def sqlite_file(tmp_path):
    file = tmp_path / "a user's #1.db"
    return UsersDatabase(f"sqlite:///{file}", lambda: sqlite3.connect(file, isolation_level=None))


@pytest.fixture
def postgres_database(postgres_server):
    url = postgres.new_database(postgres_server)
    return UsersDatabase(url, lambda: psycopg.connect(url, autocommit=True))


@pytest.fixture(params=["sqlite_file", "postgres_database"])
def theirs(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def count_queries():
    return lambda: CaptureQueriesContext(connection)
