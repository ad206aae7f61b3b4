"""The database's disk fills up, and is freed again."""

import errno
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from tests.faults.trial import Trial
from tests.faults.verdict import figures, judge
from tests.support.postgres import new_database, own_cluster
from tests.support.service import eventually


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory(prefix="rota-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=128m,mode=755", "tmpfs", folder]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("It needs the right to mount a tmpfs.")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def cramped(tmp_path, database_url, small_disk):
    """Its data folder and its database are on the small disk. Its marks and logs are not."""
    with ExitStack() as stack:
        if database_url:
            database_url = new_database(stack.enter_context(own_cluster(small_disk)).url)
        trial = stack.enter_context(closing(Trial(tmp_path, database_url)))
        trial.home = small_disk / "home"
        trial.environment["ROTA_HOME"] = str(trial.home)
        yield trial


@contextmanager
def filled(disk):
    """Yields a function that also takes whatever has come free since."""
    with tempfile.TemporaryFile(dir=disk, buffering=0) as ballast:

        def top_up():
            with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
                while True:
                    ballast.write(bytes(2**20))
            return True

        top_up()
        yield top_up


@pytest.mark.usefixtures("short_on_sqlite_only")
def test_a_full_disk_is_reported_and_outlived(cramped, small_disk, size):
    trial = cramped
    noise = "head -c 100000 /dev/urandom | base64"
    trial.schedule(
        {"noisy": trial.marking(noise, overlap="allow"), "slow": trial.marking("sleep 2")}
    )
    trial.authorise()
    trial.begin()
    trial.await_work("noisy")
    for _ in range(size(1, 3)):
        with filled(small_disk) as top_up:
            began = time.monotonic()
            eventually(lambda: top_up() and not trial.is_healthy(), 120)
            noticed = time.monotonic() - began
            steps = [{"name": "n", "kind": "command", "command": os.urandom(20_000).hex()}]
            file = {"project": "q", "operations": {"big": {"steps": steps}}}
            refusal = trial.http.post("/api/v1/apply", json=file)
            assert refusal.status_code == 503
            assert "disk is full" in refusal.text
            assert "disk is full" in trial.output or "No space left" in trial.output
            time.sleep(size(0, 30))
        began = time.monotonic()
        trial.await_work("noisy")
        eventually(trial.is_healthy)
        figures("full disk, seconds", noticed=noticed, recovered=time.monotonic() - began)
    trial.end()

    judge(trial, forbidding=["slow"])
    assert trial.ask("SELECT name FROM scheduling_project") == [("p",)]
    if not trial.database_url:
        assert trial.ask("PRAGMA integrity_check") == [("ok",)]
