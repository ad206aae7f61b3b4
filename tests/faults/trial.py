"""An installation under trial: real processes, and jobs whose steps leave marks in a file."""

import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from typing import NamedTuple

import httpx
import psutil
import psycopg
from websockets.sync.client import connect

from tests.remote.site import Site, await_answers, lines
from tests.support.service import ROTA, eventually

_SIGN_IN = """
from django.test import Client
from scheduling.installation import open_installation
open_installation(create=False)
client = Client()
client.force_login(User.objects.create_superuser("ada"))
print(client.cookies["rota_session"].value)
"""


class Mark(NamedTuple):
    word: str
    run: int
    attempt: int
    operation: str
    job: str
    due: datetime


def every(interval):
    return {"timezone": "UTC", "triggers": [{"kind": "interval", "every": interval}]}


def instant(stored):
    """SQLite gives text."""
    return datetime.fromisoformat(stored).replace(tzinfo=UTC) if isinstance(stored, str) else stored


class Trial(Site):
    def __init__(self, folder, database_url):
        super().__init__(folder, database_url)
        self.database_url, self.home = database_url, folder / "home"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def marking(self, work="", word="start", **fields):
        """An operation that leaves a mark before and after `work`, which may leave more."""
        facts = "$ROTA_RUN_ID $ROTA_ATTEMPT $ROTA_OPERATION $ROTA_DUE_AT $ROTA_JOB"
        command = f'mark() {{ echo "$1 {facts}" >> marks; }}; mark {word}\n{work}\nmark end'
        step = {"name": "run", "kind": "command", "command": command, "directory": str(self.folder)}
        return {"steps": [step], **fields}

    def schedule(self, operations, interval="1s", jobs=None, **others):
        """Gives each of `operations` a job of its name. The `others` run on request."""
        own = {name: {"operation": name, "schedule": "often"} for name in operations}
        schedules = {"often": every(interval)}
        self.define(operations=operations | others, schedules=schedules, jobs=own | (jobs or {}))

    def begin(self, capacity=16):
        self.scheduler()
        self.launch("agent", [*ROTA, "agent", "--capacity", str(capacity)], self.environment)
        await_answers(self.web(port=self.port))

    def end(self):
        """Stops every process in order, and the agent once its runs have ended."""
        for member in self.members.values():
            member.process.terminate()
            assert member.process.wait(90) == 0, member.output

    def sign_in(self):
        self.http.cookies["rota_session"] = self.shell(_SIGN_IN).strip()

    def authorise(self):
        self.sign_in()
        token = self.must("token", "create", "ada").strip()
        self.http.headers["Authorization"] = f"Bearer {token}"

    def websocket(self):
        cookie = {"cookie": f"rota_session={self.http.cookies['rota_session']}"}
        url = f"ws://127.0.0.1:{self.port}/live/"
        # Like a browser, it takes all that it is sent and does not ping.
        manners = {"open_timeout": 60, "max_queue": None, "ping_interval": None}
        return connect(url, origin=self.url, additional_headers=cookie, proxy=None, **manners)

    def is_healthy(self):
        try:
            return self.http.get("/health").is_success
        except httpx.TransportError:  # the web process may be starting
            return False

    def ask(self, query):
        if self.database_url:
            with psycopg.connect(self.database_url) as link:
                cursor = link.execute(query)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.home / "rota.sqlite3", timeout=60)) as link, link:
            return link.execute(query).fetchall()

    def count(self, condition):
        return self.ask(f"SELECT count(*) FROM scheduling_run WHERE {condition}")[0][0]

    def marks(self, word=None, operation=None):
        rows = (line.split(" ", 5) for line in lines(self.folder / "marks"))
        return [
            Mark(said, int(run), int(attempt), name, job, datetime.fromisoformat(due))
            for said, run, attempt, name, due, job in rows
            if word in (None, said) and operation in (None, name)
        ]

    def await_work(self, operation, after=None, seconds=60):
        """Until a run that falls due from now on has left its last mark, and its result is in."""
        after = after or datetime.now(UTC)

        def is_done():
            runs = ", ".join(str(m.run) for m in self.marks("end", operation) if m.due > after)
            with suppress(psycopg.OperationalError):
                return runs and self.count(f"state = 'succeeded' AND id IN ({runs})")

        eventually(is_done, seconds)

    def step_processes(self):
        """Known by where they work, so that one which has lost its parent is found too."""
        found = psutil.process_iter(["cwd", "cmdline"])
        return [process for process in found if process.info["cwd"] == str(self.folder)]

    def process_of(self, name):
        return psutil.Process(self.members[name].process.pid)

    def close(self):
        super().close()
        self.http.close()
        print(self.output[-20_000:])
