"""Every kind of process, two or more of each, killed in turn while jobs run every second."""

import json
import signal
from contextlib import ExitStack, closing, suppress
from datetime import timedelta

import psycopg
import pytest
from websockets.sync.client import connect

from tests.remote.site import Site, await_answers, lines, operation
from tests.support.postgres import new_database
from tests.support.service import eventually

SECOND = timedelta(seconds=1)
JOBS = {
    "a": ("far", "allow"),
    "b": ("far", "allow"),
    "c": ("far", "forbid"),
    "d": ("fleet", "allow"),
}
SIGN_IN = """
from django.test import Client
from scheduling.installation import open_installation
open_installation(create=False)
client = Client()
client.force_login(User.objects.create_superuser("ada"))
print(client.cookies["rota_session"].value)
"""


class Cluster(Site):
    def ask(self, query, *values):
        return self.database.execute(query, values).fetchall()

    def now(self):
        return self.ask("SELECT clock_timestamp()")[0][0]

    def await_work(self, agents="%", since=None):
        """Until a run that falls due from now on has started on one of these agents."""
        query = """SELECT min(a.started_at) FROM scheduling_attempt a
                   JOIN scheduling_run r ON r.id = run_id JOIN scheduling_agent g ON g.id = agent_id
                   WHERE due_at > %s AND g.name LIKE %s AND steps_json <> '[]'"""
        since = since or self.now()
        eventually(lambda: self.ask(query, since, agents)[0][0])

    def freeze_a_scheduler_in_its_transaction(self):
        """It is caught writing runs under the engine's lock, which it then keeps."""
        caught = """SELECT application_name FROM pg_stat_activity JOIN pg_locks USING (pid)
                    WHERE locktype = 'advisory' AND granted AND wait_event_type = 'Lock'
                      AND datname = current_database() AND application_name <> ''"""
        with psycopg.connect(self.environment["ROTA_DATABASE_URL"]) as obstacle:
            obstacle.execute("LOCK scheduling_run IN SHARE MODE")
            frozen = self.members[eventually(lambda: self.ask(caught))[0][0]]
            frozen.process.send_signal(signal.SIGSTOP)
        return frozen


@pytest.fixture
def cluster(tmp_path, postgres_server):
    url = new_database(postgres_server)
    with closing(Cluster(tmp_path, url)) as cluster, psycopg.connect(url, autocommit=True) as link:
        cluster.database = link
        yield cluster
    print(cluster.output)


def test_every_due_time_is_accounted_for_once_whichever_process_dies(broker, cluster, tmp_path):
    marks = tmp_path / "marks"
    webs = start(cluster, broker, f"echo $ROTA_RUN_ID $ROTA_JOB $ROTA_DUE_AT >> {marks}; sleep 1.5")
    cluster.await_work("fleet")

    for name, member in cluster.members.items():
        own = {"agent": name, "worker": "fleet"}.get(name.partition("-")[0])
        if own:  # so that it dies with a step running
            cluster.await_work(own)
        member.kill()
        cluster.await_work("agent%")
        member.start()
        if member in webs:
            await_answers(member)
        elif name.startswith("scheduler"):
            arrived = "SELECT 1 FROM scheduling_process WHERE pid = %s"
            eventually(lambda pid=member.process.pid, query=arrived: cluster.ask(query, pid))
    cluster.await_work("fleet")

    frozen, at = cluster.freeze_a_scheduler_in_its_transaction(), cluster.now()
    eventually(lambda: cluster.ask("SELECT 1 FROM scheduling_run WHERE due_at > %s", at))
    # Sooner than the 10 s that an edit is allowed. Its start also waits for the kills' backlog.
    assert cluster.now() - at < 9 * SECOND
    cluster.await_work(since=at)
    frozen.process.send_signal(signal.SIGCONT)
    eventually(lambda: "works again" in frozen.output)

    end = cluster.now()
    cluster.await_work(since=end + SECOND)
    with ExitStack() as stack:
        cookie = {"cookie": f"rota_session={cluster.shell(SIGN_IN).strip()}"}
        browsers = [stack.enter_context(browse(web, cookie)) for web in webs]
        cluster.must("disable", "p")
        for browser in browsers:
            eventually(lambda b=browser: "definitions" in json.loads(b.recv(30))["topics"])

    # What the killed worker had stays running, until its silence has lasted long enough. A run
    # that the pause found waiting stays so.
    open_runs = """SELECT id, state, reason FROM scheduling_run r
                   WHERE finished_at IS NULL AND reason_code <> 'paused' AND NOT EXISTS (
                       SELECT 1 FROM scheduling_attempt JOIN scheduling_process ON token = session
                       WHERE run_id = r.id AND kind = 'worker' AND seen_at < %s)"""
    with suppress(AssertionError):
        eventually(lambda: not cluster.ask(open_runs, at))
    assert cluster.ask(open_runs, at) == []
    for job in JOBS:
        covered = due_times(cluster, job)
        assert covered == [covered[0] + n * SECOND for n in range(len(covered))]
        assert covered[-1] >= end

    states = dict(cluster.ask("SELECT id, state FROM scheduling_run"))
    ran = [line.split() for line in lines(marks)]
    assert len({(job, due) for _, job, due in ran}) == len(ran)
    started = {int(run) for run, _, _ in ran}
    assert {run for run, state in states.items() if state == "succeeded"} <= started
    assert {states[run] for run in started} - {"running"} == {"succeeded", "lost"}


def start(cluster, broker, command):
    cluster.must("agents", "add-fleet", "fleet", input=broker)
    tokens = {name: cluster.add_agent(name) for name in ("agent-1", "agent-2", "agent-3")}
    cluster.grant("far", "fleet")
    for name in ("scheduler-1", "scheduler-2"):
        cluster.scheduler(name)
    webs = [cluster.web(name) for name in ("web-1", "web-2")]
    for (name, token), web in zip(tokens.items(), webs * 2, strict=False):
        cluster.agent(name, web.url, token, "--capacity", "3")
    cluster.worker("worker", webs[1].url, broker, concurrency=4)
    cluster.define(
        operations={n: operation(command, group, overlap=o) for n, (group, o) in JOBS.items()},
        schedules={"often": {"timezone": "UTC", "triggers": [{"kind": "interval", "every": "1s"}]}},
        jobs={name: {"operation": name, "schedule": "often"} for name in JOBS},
    )
    return webs


def browse(web, cookie):
    url = web.url.replace("http", "ws") + "/live/"
    return connect(url, origin=web.url, additional_headers=cookie, proxy=None)


def due_times(cluster, job):
    """Each as often as a run, or the span of a missed record, stands for it."""
    query = """SELECT generate_series(due_at, coalesce(missed_until, due_at), '1s') AS at
               FROM scheduling_run JOIN scheduling_job j ON j.id = job_id
               WHERE j.name = %s ORDER BY at"""
    return [at for (at,) in cluster.ask(query, job)]
