"""`rota serve` as it ships. Each job has an operation and a schedule of its own."""

import json
import os
import sqlite3
import subprocess
import urllib.request
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import action
from contract import Schedule, scratch
from services import count_rows, free_port, wait_until

# Rota has an environment of its own: its libraries and the peers' do not fit in one.
ROTA = [str(Path(__file__).parents[3] / part) for part in (".venv/bin/python", "manage.py")]
# A file may have 20 MiB.
JOBS_IN_A_FILE = 50_000
PORT = free_port()
URL = f"http://127.0.0.1:{PORT}"
_headers = {"Content-Type": "application/json"}


def _rota(*arguments: str, text: str | None = None) -> str:
    done = subprocess.run(
        [*ROTA, *arguments], input=text, text=True, check=True, stdout=subprocess.PIPE
    )
    return done.stdout


def _definitions(triggers: dict[int, dict[str, str]]) -> dict[str, Any]:
    def step(job_id: int) -> dict[str, Any]:
        if action.SPAWN:
            return {"name": "run", "kind": "command", "argv": action.argv(job_id)}
        return {"name": "run", "kind": "python", "function": "action:run", "args": [job_id]}

    return {
        "project": "bench",
        "operations": {f"o{n}": {"steps": [step(n)]} for n in triggers},
        "schedules": {f"s{n}": {"timezone": "UTC", "triggers": [t]} for n, t in triggers.items()},
        "jobs": {f"j{n}": {"operation": f"o{n}", "schedule": f"s{n}"} for n in triggers},
    }


def _is_up() -> bool:
    try:
        with urllib.request.urlopen(f"{URL}/health") as answer:
            return bool(json.load(answer)["agent"])
    except OSError:
        return False


def start_on(database_url: str, schedules: list[Schedule]) -> None:
    os.environ.update(ROTA_HOME=str(scratch() / "rota"), ROTA_DATABASE_URL=database_url)
    daily = {job.id: {"kind": "daily", "times": f"{job.at:%H:%M:%S}"} for job in schedules}
    # Steps get a clean environment, so what `action` reads reaches it as variables.
    variables = {name: os.environ[name] for name in ("BENCH_DIR", "BENCH_ACTION")}
    for first in range(0, len(daily), JOBS_IN_A_FILE):
        some = dict(islice(daily.items(), first, first + JOBS_IN_A_FILE))
        _rota("apply", "-", text=json.dumps(_definitions(some) | {"variables": variables}))
    capacity = os.environ.get("BENCH_CAPACITY")
    options = ["--capacity", capacity] if capacity else []
    subprocess.Popen([*ROTA, "serve", "--port", str(PORT), *options], stdout=subprocess.DEVNULL)
    if not wait_until(_is_up, 60):
        raise TimeoutError("rota serve did not come up")
    _rota("createsuperuser", "--noinput", "--username=bench", "--email=")
    _headers["Authorization"] = f"Bearer {_rota('token', 'create', 'bench').strip()}"


def add(job_id: int) -> bool:
    """Through the API. An `after_end` trigger first fires when it is saved."""
    body = json.dumps(_definitions({job_id: {"kind": "after_end", "delay": "1d"}})).encode()
    urllib.request.urlopen(urllib.request.Request(f"{URL}/api/v1/apply", body, _headers)).close()
    return True


def history() -> int:
    succeeded = "scheduling_run WHERE state = 'succeeded'"
    if os.environ["ROTA_DATABASE_URL"]:
        return count_rows(succeeded)
    with closing(sqlite3.connect(scratch() / "rota/rota.sqlite3")) as database:
        return int(database.execute(f"SELECT count(*) FROM {succeeded}").fetchone()[0])
