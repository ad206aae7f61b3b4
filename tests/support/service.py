"""A real `rota serve` for tests, with a data folder of its own."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import psutil
import pytest

from tests.support.ports import free_port

ROTA = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


def eventually(question, seconds=60):
    """The first true answer."""
    deadline = time.monotonic() + seconds
    while not (answer := question()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return answer


class Service:
    def __init__(self, folder, database_url=""):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ROTA_", "DJANGO_"))}
        own = {"ROTA_HOME": str(folder / "home"), "ROTA_DATABASE_URL": database_url}
        self.environment = inherited | own
        self.process = None

    def start(self, *options, command="serve"):
        with (self.folder / "serve.log").open("a") as log:
            self.process = subprocess.Popen(
                [*ROTA, command, "--port", str(self.port), *options],
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            eventually(self.is_up)
        except AssertionError:
            pytest.fail(f"The service did not come up:\n{self.output}", pytrace=False)
        return self

    def stop(self):
        """As two presses of Ctrl-C, the second of which cancels what still runs."""

        def interrupt():
            self.process.send_signal(signal.SIGINT)
            return self.process.poll() is not None

        eventually(interrupt)

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    @property
    def setup_link(self):
        return re.findall(r"http://\S+/setup/\S+", self.output)[-1]

    def child(self, command):
        """The web, scheduler or agent process."""
        children = psutil.Process(self.process.pid).children()
        return next(child for child in children if command in child.cmdline())

    def rota(self, *arguments, **options):
        command = [*ROTA, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=300, **options
        )

    def apply(self, text):
        done = self.rota("apply", "-", input=text)
        assert done.returncode == 0, done.stderr
        return done

    def runs(self, *filters):
        return json.loads(self.rota("runs", "--json", "--limit", 1_000, *filters).stdout)

    def is_up(self):
        assert self.process.poll() is None, self.output
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"{self.url}/health", timeout=30) as answer:
                return json.load(answer)["agent"]
        except OSError:
            return False


@pytest.fixture
def idle_service(tmp_path, database_url):
    """Not started yet."""
    service = Service(tmp_path, database_url)
    yield service
    if service.process:
        service.stop()
        print(service.output)


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory):
    """Creating the tables is half of what a start costs."""
    service = Service(tmp_path_factory.mktemp("empty"))
    service.rota("upgrade", check=True)
    return service.folder / "home"


@pytest.fixture
def service(idle_service, database_url, request):
    if not database_url:
        shutil.copytree(request.getfixturevalue("empty_home"), idle_service.folder / "home")
    return idle_service.start()
