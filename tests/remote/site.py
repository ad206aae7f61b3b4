"""An installation whose processes a test starts, kills and freezes one by one."""

import json
import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.ports import free_port
from tests.support.service import ROTA, Service, eventually

CELERY = [sys.executable, "-m", "celery", "-A", "agents.fleet", "worker", "--loglevel=INFO"]


class Member:
    def __init__(self, command, environment, log):
        self._command, self._environment, self._log = command, environment, log
        self.start()

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command,
                env=self._environment,
                cwd=Path(ROTA[-1]).parent,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return self._log.read_text()


class Site(Service):
    def __init__(self, folder, database_url):
        super().__init__(folder, database_url)
        self.members = {}

    def launch(self, name, command, environment):
        self.members[name] = Member(command, environment, self.folder / f"{name}.log")
        return self.members[name]

    def scheduler(self, name="scheduler"):
        return self.launch(name, [*ROTA, "scheduler"], self.environment | {"PGAPPNAME": name})

    def web(self, name="web", port=None):
        port = port or free_port()
        member = self.launch(name, [*ROTA, "web", "--port", str(port)], self.environment)
        member.url = f"http://127.0.0.1:{port}"
        return member

    def add_agent(self, name, group="far"):
        return self.must("agents", "add", name, "--group", group).strip()

    def agent(self, name, url, token, *options):
        environment = self._elsewhere(name) | {"ROTA_AGENT_TOKEN": token}
        return self.launch(name, [*ROTA, "agent", "--url", url, *options], environment)

    def worker(self, name, url, broker, concurrency=2):
        environment = self._elsewhere(name) | {"ROTA_URL": url, "CELERY_BROKER_URL": broker}
        options = [
            f"--concurrency={concurrency}",
            "--without-mingle",
            "--without-gossip",
            f"--hostname={name}",
        ]
        return self.launch(name, [*CELERY, *options], environment)

    def grant(self, *groups):
        self.shell(f"AgentGroup.objects.filter(name__in={groups}).update(all_projects=True)")

    def shell(self, code):
        return self.must("shell", "-v0", "-c", f"from scheduling.models import *\n{code}")

    def must(self, *arguments, **options):
        done = self.rota(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def define(self, **sections):
        self.apply(json.dumps({"project": "p", **sections}))

    def close(self):
        for member in self.members.values():
            member.kill()

    @property
    def output(self):
        return "".join(f"--- {name}\n{member.output}" for name, member in self.members.items())

    def _elsewhere(self, name):
        """Another machine has neither the database nor the key."""
        plain = {k: v for k, v in self.environment.items() if not k.startswith("ROTA_")}
        return plain | {"ROTA_HOME": str(self.folder / name), "TMPDIR": str(self.folder)}


def operation(command, group, **fields):
    steps = [{"name": "run", "kind": "command", "command": command}]
    return {"agent_group": group, "steps": steps, **fields}


def await_answers(web):
    def answers():
        assert web.process.poll() is None, web.output
        try:
            return httpx.get(f"{web.url}/health/web", trust_env=False).is_success
        except httpx.TransportError:
            return False

    eventually(answers)


def lines(file):
    """Whole ones only: a step may be half way through writing the last."""
    return file.read_text().split("\n")[:-1] if file.exists() else []
