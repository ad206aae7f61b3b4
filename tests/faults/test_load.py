"""Much at once, and much over time."""

import socket
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tests.faults.verdict import SECOND, assert_on_time, figures, judge, lateness
from tests.support.service import ROTA, eventually

MIB = 2**20
# Copies a run that has ended, with its attempt and its log, into the distant past.
_AGE = """
from django.db import connection
def copy(model, **changes):
    table, quote = model._meta.db_table, connection.ops.quote_name
    columns = [field.column for field in model._meta.concrete_fields]
    changes['id'] = 'i - 1000001'
    connection.cursor().execute(
        f'''WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {COUNT})
            INSERT INTO {table} ({', '.join(map(quote, columns))})
            SELECT {', '.join(changes.get(name, quote(name)) for name in columns)}
            FROM n, (SELECT * FROM {table} ORDER BY id LIMIT 1) AS first''')
then = "'2001-01-01 00:00:00'"
copy(Run, origin="'manual'", due_at=then, started_at=then, finished_at=then, noticed='true')
copy(Attempt, run_id='i - 1000001')
copy(LogChunk, attempt_id='i - 1000001', at=then)
"""


@pytest.mark.usefixtures("short_on_sqlite_only")
def test_noisy_jobs_and_busy_browsers_never_meet_a_locked_database(trial, size):
    noise = size("seq 2000", "for n in 1 2 3 4 5 6 7 8; do seq 5000; sleep 0.1; done")
    noisy = {f"noisy-{n}": trial.marking(noise) for n in range(20)}
    trial.schedule(noisy, asked=trial.marking(overlap="allow"))
    trial.authorise()
    trial.begin(capacity=24)
    ((asked,),) = trial.ask("SELECT id FROM scheduling_operation WHERE name = 'asked'")
    over = threading.Event()

    def browse(_):
        answers = []
        with trial.websocket() as live:
            while not (answers and over.is_set()):
                live.recv(60)
                run = trial.http.post(f"/api/v1/operations/{asked}/runs", json={})
                pages = ["/runs/", "/jobs/", f"/runs/{run.json()['id']}/"]
                answers += [run, *map(trial.http.get, pages)]
        return Counter(answer.status_code for answer in answers)

    with ThreadPoolExecutor(4) as browsers:
        visits = browsers.map(browse, range(4))
        try:
            eventually(lambda: len(trial.marks("end")) >= size(40, 2_000), 600)
        finally:
            over.set()
        statuses = sum(visits, Counter())
    trial.end()

    figures("under noise", requests=statuses.total(), runs=len(trial.marks("end")))
    assert statuses.keys() == {200, 201}
    assert "locked" not in trial.output
    assert "ERROR" not in trial.output
    judge(trial, forbidding=noisy)


@pytest.mark.usefixtures("full_only")
def test_pruning_a_million_runs_makes_nothing_late(trial):
    trial.schedule({"quick": trial.marking("echo hello", overlap="allow")})
    trial.begin()
    trial.await_work("quick")
    trial.end()
    code = f"from scheduling.models import *\nCOUNT = 1_000_000{_AGE}"
    subprocess.run([*ROTA, "shell", "-v0", "-c", code], env=trial.environment, check=True)
    trial.begin()
    trial.await_work("quick")

    def is_there(place):
        return trial.ask(f"SELECT 1 FROM scheduling_run WHERE id {place} LIMIT 1")

    since = datetime.now(UTC)
    eventually(lambda: time.sleep(1) or not (is_there("= -1") and is_there("= -1000000")), 300)
    began = datetime.now(UTC)
    eventually(lambda: time.sleep(1) or not is_there("< 0"), 3_600)
    ended = datetime.now(UTC)
    trial.await_work("quick")
    trial.end()

    before, during = lateness(trial, "quick", since, began), lateness(trial, "quick", began, ended)
    usual, pruning = before[len(before) // 2], during[len(during) // 2]
    figures("pruning", seconds=(ended - began) / SECOND, late_before=usual, late_during=pruning)
    assert pruning < usual + 0.5
    assert_on_time(trial, "quick", began, ended)
    for table in ("attempt", "logchunk"):
        assert not trial.ask(f"SELECT 1 FROM scheduling_{table} WHERE id < 0")
    judge(trial)


def test_runs_and_websockets_leave_nothing_behind(trial, size):
    runs, sockets = size(200, 100_000), size(40, 500)
    trial.schedule({f"o{n}": trial.marking(overlap="allow") for n in range(size(100, 400))})
    trial.sign_in()
    trial.begin()

    def work_until(total, connects):
        for number in range(connects):
            with trial.websocket() as live:
                if number % 2:  # as a laptop that is shut: no goodbye
                    live.socket.shutdown(socket.SHUT_RDWR)
        eventually(lambda: time.sleep(0.5) or trial.count("state = 'succeeded'") >= total, 7_200)
        # The least of several looks, since running steps hold some of each.
        looks = [time.sleep(0.05) or _holdings(trial) for _ in range(size(20, 200))]
        return {name: min(look[name] for look in looks) for name in looks[0]}

    warm = work_until(runs // 10, sockets // 10)
    after = work_until(runs + runs // 10, sockets)
    figures("warm", **warm)
    figures(f"after {runs} runs and {sockets} websockets", **after)
    trial.end()

    # Each step at work holds two descriptors; a leak would hold one for every run or socket.
    allowed = {"MiB": 15, "agent descriptors": 40, "descriptors": 10, "connections": 3}
    for name, held in after.items():
        assert held - warm[name] <= allowed.get(name, allowed[name.split()[-1]]), name
    judge(trial)


def _holdings(trial):
    held = {}
    for name in trial.members:
        process = trial.process_of(name)
        held[f"{name} MiB"] = process.memory_info().rss / MIB
        held[f"{name} descriptors"] = process.num_fds()
    if trial.database_url:
        query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        held["connections"] = trial.ask(query)[0][0]
    return held
