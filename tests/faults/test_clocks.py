"""Clocks that jump or are wrong, by libfaketime in the trial's own processes."""

import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.faults.trial import Trial, instant
from tests.faults.verdict import SECOND, assert_on_time, figures, judge
from tests.support.databases import unavailable
from tests.support.postgres import new_database, own_cluster
from tests.support.service import eventually

HOUR, WEEK = timedelta(hours=1), timedelta(weeks=1)


class FalseClock:
    def __init__(self, folder):
        libraries = sorted(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
        if not libraries:
            unavailable("libfaketime", "install it (apt-get install libfaketime)")
        self._file = folder / "offset"
        self.set(timedelta())
        self.variables = {
            "LD_PRELOAD": str(libraries[0]),
            "FAKETIME_TIMESTAMP_FILE": str(self._file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        }

    def set(self, offset):
        self._offset, draft = offset, self._file.with_suffix(".draft")
        draft.write_text(f"{offset.total_seconds():+.0f}\n")
        draft.chmod(0o644)
        draft.replace(self._file)

    def now(self):
        return datetime.now(UTC) + self._offset


@pytest.fixture
def false_clock():
    with tempfile.TemporaryDirectory(prefix="rota-clock-") as folder:
        Path(folder).chmod(0o755)  # PostgreSQL may be another user
        yield FalseClock(Path(folder))


@pytest.fixture
def shifted(tmp_path, database_url, false_clock):
    """The whole installation, its database included, goes by the false clock."""
    with ExitStack() as stack:
        if database_url:
            server = stack.enter_context(own_cluster(variables=false_clock.variables))
            database_url = new_database(server.url)
        trial = stack.enter_context(closing(Trial(tmp_path, database_url)))
        trial.environment |= false_clock.variables
        yield trial


@pytest.mark.usefixtures("short_on_sqlite_only")
def test_an_hour_forward_and_back_repeats_nothing_and_drops_nothing(shifted, false_clock, size):
    trial = shifted
    holding = trial.marking("until [ -e go ]; do sleep 0.2; mark tick; done", timeout="30m")
    trial.schedule(
        {"quick": trial.marking(overlap="allow"), "long": holding}, asked=trial.marking()
    )
    trial.begin()
    trial.await_work("quick")
    if size(short=False, full=True):
        time.sleep(95)  # until the scheduler has begun to look for silent agents
    for hours in range(1, size(2, 13)):
        false_clock.set(hours * HOUR)
        trial.await_work("quick", false_clock.now() + size(0, 4) * SECOND)

    false_clock.set((hours - 1) * HOUR)
    reached = false_clock.now() + HOUR
    trial.must("run", "p/asked", "--wait")
    assert trial.is_healthy()
    assert max(mark.due for mark in trial.marks("start", "quick")) < reached + 2 * SECOND

    false_clock.set(hours * HOUR)
    trial.await_work("quick", false_clock.now())
    assert len(trial.marks("start", "long")) == 1
    (trial.folder / "go").touch()
    trial.end()
    judge(trial, forbidding=["long"])
    assert trial.count("state = 'missed'") >= 2


@pytest.mark.usefixtures("short_on_sqlite_only")
def test_after_a_week_away_each_job_follows_its_policy(shifted, false_clock, size):
    trial, each = shifted, size(1, 100)
    policies = ["none", "latest"] * each + ["all"] * size(1, 5)
    jobs = {f"{policy}-{n}": policy for n, policy in enumerate(policies)}
    # Its latest time is only just past, so that no other comes while the test looks.
    start = datetime.now(UTC).replace(microsecond=0) - 2 * WEEK - 10 * SECOND
    trigger = {"kind": "interval", "every": "1m", "start": f"{start:%Y-%m-%dT%H:%M:%S}"}
    false_clock.set(-WEEK)
    trial.define(
        operations={name: trial.marking() for name in jobs},
        schedules={"s": {"timezone": "UTC", "triggers": [trigger]}},
        jobs={n: {"operation": n, "schedule": "s", "missed": p} for n, p in jobs.items()},
    )
    false_clock.set(timedelta())
    began = time.monotonic()
    trial.begin()
    eventually(lambda: trial.count("state = 'missed'") == len(jobs), 30)
    planned = time.monotonic() - began
    eventually(lambda: not trial.count("finished_at IS NULL"), 120)
    figures(f"{len(jobs)} jobs, seconds", planned=planned, caught_up=time.monotonic() - began)
    trial.end()

    judge(trial, forbidding=jobs, step=60 * SECOND)
    back = max(instant(at) for (at,) in trial.ask("SELECT missed_until FROM scheduling_run") if at)
    ran = Counter(mark.job for mark in trial.marks("start") if mark.due <= back + 60 * SECOND)
    assert ran == {name: 100 if policy == "all" else 1 for name, policy in jobs.items()}
    dues = [mark.due for mark in trial.marks("start", list(jobs)[-1])]
    assert dues == sorted(dues)


@pytest.mark.usefixtures("short_on_sqlite_only")
def test_an_agent_whose_clock_is_wrong_records_true_times(trial, false_clock, size):
    token = trial.add_agent("far")
    trial.grant("far")
    trial.schedule({"quick": trial.marking("sleep 0.3", overlap="allow", agent_group="far")})
    trial.scheduler()
    trial.web(port=trial.port)
    trial.environment |= false_clock.variables
    false_clock.set(-HOUR)
    trial.agent("far", trial.url, token)
    trial.await_work("quick")
    since = datetime.now(UTC)
    for offset in size([HOUR], [HOUR, -WEEK, WEEK, timedelta()]):
        trial.await_work("quick")
        eventually(lambda: trial.marks()[-1].word == "start")
        false_clock.set(offset)
        trial.await_work("quick")
    until = datetime.now(UTC) - SECOND
    trial.members.pop("scheduler").kill()
    trial.members = dict(reversed(trial.members.items()))
    trial.end()

    judge(trial)
    assert_on_time(trial, "quick", since, until)
    times = "SELECT due_at, started_at, finished_at FROM scheduling_run WHERE state = 'succeeded'"
    for row in trial.ask(times):
        due, started, finished = map(instant, row)
        assert due - 2 * SECOND < started < finished < due + 60 * SECOND
