import time
from contextlib import contextmanager
from datetime import timedelta
from threading import Thread

import pytest
from django.db import connection

from scheduling.actions.starting import run_job, run_operation
from scheduling.actions.toggles import switch_off
from scheduling.engine import loop
from scheduling.engine.loop import Scheduler
from scheduling.engine.presence import health
from scheduling.models import Process, Run
from tests.support.factories import ADMIN, make_job, make_operation, make_triggered_job
from tests.support.history import history

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("agent")]


@contextmanager
def running():
    scheduler = Scheduler()
    thread = Thread(target=lambda: (scheduler.run(), connection.close()))
    thread.start()
    try:
        yield
    finally:
        scheduler.stop()
        thread.join(20)
    assert not thread.is_alive()


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_announcements_alone_carry_runs_through_their_turns(agent, clock, monkeypatch):
    monkeypatch.setattr(loop, "POLL_SECONDS", 600)
    monkeypatch.setattr(loop, "HEARTBEAT", timedelta(minutes=10))
    job = make_job()
    with running():
        eventually(lambda: health(clock.now).scheduler)
        run_job(job, by=ADMIN)
        run_job(job, by=ADMIN)
        eventually(Run.objects.filter(reason_code="overlap").exists)
        for _ in range(2):
            eventually(agent.claim)
            agent.finish()
    assert history() == ["08:30 succeeded"] * 2
    assert not health(clock.now).scheduler


def test_it_wakes_for_a_due_time_a_deadline_and_the_end_of_a_pause(start_at, clock):
    job = make_job(starting_deadline="10m")
    scheduler = Scheduler()
    assert scheduler.turn() == (30 * 60, False)
    start_at("09:00")
    clock.set("10:00")
    assert scheduler.turn() == (10 * 60, True)
    switch_off(job, by=ADMIN, until=clock.now + timedelta(minutes=20))
    assert scheduler.turn() == (20 * 60, False)


def test_it_follows_the_run_of_an_after_end_job_from_the_turn_that_made_it(clock):
    make_triggered_job({"kind": "after_end", "delay": "1s"})
    clock.advance("1s")
    assert Scheduler().turn().follows_runs


def test_only_a_scheduler_that_finds_no_other_fires_startup_triggers(agent, clock):
    make_triggered_job({"kind": "startup"})
    first, second, third = Scheduler(), Scheduler(), Scheduler()
    for scheduler in (first, first, second):
        scheduler.turn()
        agent.work()
        clock.advance("1s")
    assert history() == ["08:30 succeeded"]
    clock.advance("5m")
    third.turn()
    assert history() == ["08:30 succeeded", "08:35 waiting"]


def test_a_failing_pass_is_logged_once_and_holds_up_no_other(clock, monkeypatch, caplog):
    monkeypatch.setattr(loop, "thin_stranded", lambda now: 1 / 0)
    make_job()
    clock.set("09:00")
    scheduler = Scheduler()
    assert scheduler.turn() is scheduler.turn() is None
    assert history(admitted=True) == ["09:00 waiting"]
    assert caplog.text.count("The stranded pass failed") == 1


def test_a_lost_connection_is_opened_again(clock):
    make_job()
    scheduler = Scheduler()
    scheduler.turn()
    connection.connection.close()
    clock.set("09:00")
    scheduler.turn()
    assert scheduler.turn() is not None
    assert history(admitted=True) == ["09:00 waiting"]


def test_rescue_gives_agents_time_to_return_after_a_start(start_at, agent, clock):
    make_job(cron="0 9 * * *")
    start_at("09:00")
    agent.go_silent()
    clock.advance("1h")
    scheduler = Scheduler()
    scheduler.turn()
    assert Process.objects.filter(kind="scheduler").exists()
    assert Run.objects.get().reason == ""


def test_old_history_is_pruned_beside_the_loop(agent, clock, monkeypatch):
    monkeypatch.setattr(loop, "FIRST_PRUNE_SECONDS", 0)
    operation = make_operation()
    for _ in range(2):
        run_operation(operation, by=ADMIN)
        agent.work()
    clock.advance("100d")
    with running():
        eventually(lambda: Run.objects.count() == 1)
