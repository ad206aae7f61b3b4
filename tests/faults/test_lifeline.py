from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import pytest

from scheduling import lifeline
from tests.faults.blackhole import Blackhole


@pytest.fixture
def relay(postgres_server, monkeypatch):
    monkeypatch.setattr(lifeline, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(lifeline, "PATIENCE_SECONDS", 0.5)
    with closing(Blackhole(urlsplit(postgres_server).port)) as relay:
        yield relay


@pytest.fixture
def link(relay):
    parameters = {"host": "127.0.0.1", "port": relay.port, "user": "rota", "dbname": "postgres"}
    with psycopg.connect(**parameters, autocommit=True) as link:
        lifeline.watch(link, parameters | {"connect_timeout": 2})
        yield link


def test_a_dead_connection_is_broken_off_and_a_slow_query_is_not(relay, link):
    assert link.execute("SELECT 1 FROM pg_sleep(1.5)").fetchall() == [(1,)]
    relay.swallow()
    with pytest.raises(psycopg.OperationalError):
        link.execute("SELECT 1")


def test_the_question_is_put_again_when_its_own_connection_goes_dead(relay, link):
    relay.swallow()
    relay.swallow_once_at(b"pg_stat_activity")
    with pytest.raises(psycopg.OperationalError):
        link.execute("SELECT 1")
    assert relay.times_swallowed == 2
