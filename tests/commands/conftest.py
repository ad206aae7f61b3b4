import io
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from typing import NamedTuple

import psycopg
import pytest
from django.core.management import CommandError, call_command


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def rota():
    """Runs a command in this process."""

    def call(*arguments):
        out, err = io.StringIO(), io.StringIO()
        try:
            call_command(*map(str, arguments), stdout=out, stderr=err)
        except CommandError as error:
            return Result(error.returncode, out.getvalue(), f"{err.getvalue()}{error}")
        return Result(0, out.getvalue(), err.getvalue())

    return call


class Machine:
    """Runs commands as real processes, with a data folder and a database of their own."""

    def __init__(self, home, database_url):
        self.home, self.database_url = home, database_url

    def start(self, *arguments, **variables):
        own = {"ROTA_HOME": self.home, "ROTA_DATABASE_URL": self.database_url}
        return subprocess.Popen(
            [sys.executable, "-m", "console", *arguments],
            env=os.environ | own | {"ROTA_SECRET_KEY": ""} | variables,
            encoding="utf-8",
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )

    def __call__(self, *arguments, stdin="", **variables):
        with self.start(*arguments, **variables) as process:
            out, err = process.communicate(stdin, timeout=120)
        return Result(process.returncode, out, err)

    def create(self, **variables):
        result = self("apply", "-", stdin="project: warehouse", **variables)
        assert result.code == 0, result.err

    def sql(self, statement):
        if self.database_url:
            connection = psycopg.connect(self.database_url, autocommit=True)
        else:
            connection = sqlite3.connect(self.home / "rota.sqlite3", isolation_level=None)
        with closing(connection):
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None


@pytest.fixture
def machine(tmp_path, database_url):
    return Machine(tmp_path / "home", database_url)
