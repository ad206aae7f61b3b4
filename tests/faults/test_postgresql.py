"""PostgreSQL goes away, loudly or silently."""

import json
import time
from contextlib import closing
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest

from tests.faults.blackhole import Blackhole
from tests.faults.trial import Trial, instant
from tests.faults.verdict import figures, judge
from tests.support.postgres import new_database, own_cluster
from tests.support.service import eventually

RECOVERY = 30


@pytest.fixture
def server(database_url):
    if not database_url:
        pytest.skip("It is run with --database=postgresql.")
    with own_cluster() as server:
        yield server


@pytest.fixture
def relayed(server, tmp_path):
    """Rota reaches its database through a relay, and the test reaches it directly."""
    url, port = new_database(server.url), urlsplit(server.url).port
    with closing(Blackhole(port)) as relay, closing(Trial(tmp_path, url)) as trial:
        trial.schedule({"quick": trial.marking(overlap="allow"), "slow": trial.marking("sleep 2")})
        trial.sign_in()
        trial.environment["ROTA_DATABASE_URL"] = url.replace(f":{port}/", f":{relay.port}/")
        trial.begin()
        trial.await_work("quick")
        yield trial, relay


def test_every_process_recovers_from_a_restart_and_no_result_is_lost(relayed, server, size):
    trial, _ = relayed
    eventually(lambda: trial.marks(operation="slow"))
    for mode in size(["immediate"], ["fast", "immediate"] * 3):
        eventually(lambda: trial.marks(operation="slow")[-1].word == "start")
        server.stop(mode)
        eventually(lambda: trial.marks(operation="slow")[-1].word == "end")
        assert not trial.is_healthy()
        server.start()
        _await_recovery(trial, size, f"a restart ({mode})")
    trial.end()
    judge(trial, forbidding=["slow"])


@pytest.mark.usefixtures("full_only")
def test_every_process_recovers_when_its_connections_go_dead_without_a_word(relayed, size):
    trial, relay = relayed
    for _ in range(3):
        relay.swallow()
        _await_recovery(trial, size, "dead connections")
    trial.end()
    judge(trial, forbidding=["slow"])


def _await_recovery(trial, size, fault):
    began, since = time.monotonic(), datetime.now(UTC)

    def left():
        return began + RECOVERY - time.monotonic()

    def all_are_heard():
        beats = trial.ask("SELECT seen_at FROM scheduling_process")
        return all(instant(seen) > since for (seen,) in beats)

    trial.await_work("quick", seconds=left())
    working = time.monotonic() - began
    eventually(trial.is_healthy, left())
    with trial.websocket() as browser:
        assert json.loads(browser.recv(left()))["topics"]
    if size(short=False, full=True):
        eventually(all_are_heard, left())
    figures(f"seconds to recover from {fault}", runs=working, all=time.monotonic() - began)
