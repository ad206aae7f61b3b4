import json
import subprocess
import sys
import time
from pathlib import Path

from tests.support.service import ROTA, Service

ROOT = Path(ROTA[-1]).parent


class Installation(Service):
    def __init__(self, folder, database_url):
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__(folder, database_url)
        # An installed Rota has its bytecode.
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def call(self, module, *arguments):
        """The answer of a module of this package, from a process inside the installation."""
        command = [sys.executable, "-m", "benchmarks.wide.inside", module, json.dumps(arguments)]
        return json.loads(self._output_of(command))

    def milliseconds_for(self, command):
        began = time.perf_counter()
        self._output_of([*ROTA, *command])
        return (time.perf_counter() - began) * 1_000

    def _output_of(self, command):
        return subprocess.check_output(command, env=self.environment, cwd=ROOT)
