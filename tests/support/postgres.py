"""A throwaway PostgreSQL cluster on loopback."""

import os
import pwd
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psycopg

from tests.support.ports import free_port

HOW_TO_INSTALL = "install PostgreSQL (apt-get install postgresql, or brew install postgresql)"


def find_binaries():
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else []
    found += sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    return found[0].parent if found else None


@contextmanager
def cluster(settings=""):
    """Yields the server's URL, with no database name."""
    with own_cluster(settings=settings) as server:
        yield server.url


@contextmanager
def own_cluster(parent=None, variables=None, settings=""):
    """Yields the `url`, and `start` and `stop` for a test that interrupts it."""
    with (
        tempfile.TemporaryDirectory(prefix="rota-pg-", dir=parent) as data,
        kept_cluster(data, variables, settings) as server,
    ):
        yield server


@contextmanager
def kept_cluster(data, variables=None, settings=""):
    """Likewise, in a folder that stays and may be used again."""
    binaries, environment = find_binaries(), os.environ | (variables or {})
    Path(data).mkdir(parents=True, exist_ok=True)
    owner = {}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root
        nobody = pwd.getpwnam("nobody")
        shutil.chown(data, nobody.pw_uid, nobody.pw_gid)
        owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def tool(name, *arguments):
        command = [binaries / name, "-D", data, *arguments]
        options = {"cwd": data, "env": environment, "stdout": subprocess.DEVNULL}
        subprocess.run(command, check=True, **options, **owner)

    def start():
        tool(
            "pg_ctl", "start", "-l", "server.log", "-o", f"-h 127.0.0.1 -p {port} -k '' {settings}"
        )

    def stop(mode="immediate"):
        tool("pg_ctl", "stop", "-m", mode)

    port = free_port()
    if not Path(data, "PG_VERSION").exists():
        tool("initdb", "-U", "rota", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
    start()
    try:
        yield SimpleNamespace(url=f"postgresql://rota@127.0.0.1:{port}", start=start, stop=stop)
    finally:
        if Path(data, "postmaster.pid").exists():
            stop()


def new_database(server_url):
    name = f"rota_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server_url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url}/{name}"
