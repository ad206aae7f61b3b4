import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.db import DatabaseError, connection, transaction
from django.test.utils import CaptureQueriesContext

from scheduling.engine import beacon, loop, vitals
from scheduling.engine.chores import Pass
from scheduling.engine.loop import Scheduler
from scheduling.engine.presence import Presence
from scheduling.models import Process, User
from tests.support.factories import make_job, make_process
from tests.support.service import eventually


@pytest.fixture(autouse=True)
def _no_vitals_of_earlier_tests(monkeypatch):
    monkeypatch.setattr(vitals, "_own", {})


@pytest.fixture
def faults(monkeypatch):
    """While it holds an error, planning raises that."""
    errors, plan = [], loop.plan

    def faulty(now, **options):
        for error in errors:
            raise error
        return plan(now, **options)

    monkeypatch.setattr(loop, "plan", faulty)
    return errors


def turns(scheduler, count):
    for _ in range(count):
        scheduler.turn()


def test_a_scheduler_that_keeps_failing_is_unhealthy_and_says_why(
    transactional_db, visitor, faults
):
    scheduler = Scheduler()
    assert not scheduler.is_working()
    turns(scheduler, 1)
    assert scheduler.is_working()
    faults.append(DatabaseError("could not extend <file>\0"))
    turns(scheduler, 2)
    assert not scheduler.is_working()
    assert visitor.client.get("/health").status_code == 200
    turns(scheduler, 2)
    assert visitor.client.get("/health").status_code == 503
    text = visitor.open("/system/").text
    assert "The scheduler keeps failing" in text
    assert "DatabaseError: could not extend <file>" in text

    faults.clear()
    turns(scheduler, 2)
    assert visitor.client.get("/health").status_code == 200
    text = visitor.open("/system/").text
    assert "could not extend" in text
    assert "Failing" not in text


def test_health_fails_while_the_database_can_only_be_read(visitor, clock):
    make_process("scheduler")
    web = Presence(Process.Kind.WEB)
    web.arrive(clock.now)
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        with pytest.raises(DatabaseError, match=r"read.?only"), transaction.atomic():
            cursor.execute("PRAGMA query_only = 1" if is_sqlite else "SET TRANSACTION READ ONLY")
            web.beat(clock.now)
        cursor.execute("PRAGMA query_only = 0" if is_sqlite else "SELECT 1")
    answer = visitor.client.get("/health")
    assert (answer.status_code, answer.json()["writable"]) == (503, False)
    assert visitor.client.get("/health/web").status_code == 200
    web.beat(clock.now)
    assert visitor.client.get("/health").status_code == 200


def test_recording_a_pass_asks_nothing_of_the_database(db, clock):
    with CaptureQueriesContext(connection) as queries:
        Pass("idle", lambda _: None).run()
    assert vitals.read(vitals.report())["idle"].ran_at == clock.now
    assert len(queries) == 0


def test_the_page_shows_lag_and_silence_to_administrators(visitor, clock):
    make_job()
    Process.objects.filter(pk=make_process("scheduler").pk).update(seen_at=clock.now)
    queries = len(visitor.queries("/system/"))
    for _ in range(10):
        make_process("scheduler")
    assert len(visitor.queries("/system/")) == queries
    clock.set("09:02")
    text = visitor.open("/system/").text
    assert "2m" in text
    assert (text.count("Silent"), text.count("Alive")) == (1, 10)
    visitor.client.force_login(User.objects.create_user("bo"))
    assert visitor.client.get("/system/").status_code == 403


class Monitor(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.calls.append(self.path)
        self.send_response(self.server.status)
        self.end_headers()


@pytest.fixture
def monitor():
    with HTTPServer(("127.0.0.1", 0), Monitor) as server:
        server.calls, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.one_database
def test_the_monitor_is_called_only_while_the_scheduler_works(monitor, clock, monkeypatch, caplog):
    monkeypatch.setattr(beacon, "EVERY_SECONDS", 0.01)
    working = threading.Event()

    def vital():
        return vitals.read(vitals.report())["heartbeat URL"]

    with beacon.calling(f"http://127.0.0.1:{monitor.server_port}/s3cret", working.is_set):
        eventually(lambda: vital().ran_at)
        assert monitor.calls == []
        working.set()
        eventually(lambda: len(monitor.calls) > 1)
        monitor.status = 500
        assert "status 500" in eventually(lambda: vital().error)
    assert set(monitor.calls) == {"/s3cret"}
    assert "s3cret" not in caplog.text + vital().error
