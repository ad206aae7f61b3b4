import json
from contextlib import suppress

import psutil
import pytest

from tests.support.service import eventually


class Held:
    """Runs that say which processes they are, and wait to be let go."""

    def __init__(self, service):
        self.service, self.folder = service, service.folder
        command = (
            "setsid sleep 300 >/dev/null 2>&1 & echo $$ $! > started-$ROTA_RUN_ID; "
            r"until [ -e go ]; do sleep 0.05; done; kill $!; printf 'a\000b\377\n'"
        )
        step = {
            "name": "hold",
            "kind": "command",
            "command": command,
            "directory": str(self.folder),
        }
        operations = {"hold": {"overlap": "allow", "steps": [step]}}
        service.apply(json.dumps({"project": "p", "operations": operations}))
        self.processes = []

    def ask(self):
        assert self.service.rota("run", "p/hold").returncode == 0

    def started(self, run_id):
        file = self.folder / f"started-{run_id}"
        pids = eventually(lambda: file.exists() and file.read_text().split())
        self.processes += [psutil.Process(int(pid)) for pid in pids]

    def let_go(self):
        (self.folder / "go").touch()

    def ended(self):
        """All the runs, oldest first."""

        def all_ended():
            runs = self.service.runs()
            return all(run["finished_at"] for run in runs) and runs[::-1]

        return eventually(all_ended)


@pytest.fixture
def held(idle_service):
    """The service has one slot, and one run is in it."""
    held = Held(idle_service.start("--capacity", "1"))
    held.ask()
    held.started(1)
    yield held
    for process in held.processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
