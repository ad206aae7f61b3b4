import json

import pytest

from agents.clients.directory import read
from scheduling.engine.exchange import exchange
from scheduling.listings import Listing, Person, Team
from scheduling.messages import Exchange
from scheduling.specs.steps import DirectorySyncStep
from tests.directory.slapd import READER_PASSWORD, slapd
from tests.runs.support import edit, order, started
from tests.support.factories import make_operation
from tests.values.support import store

SETTINGS = {"PASSWORD": {"type": "secret"}}


@pytest.fixture(scope="package")
def _slapd(tmp_path_factory):
    with slapd(tmp_path_factory.mktemp("slapd")) as server:
        yield server


@pytest.fixture
def ldap(_slapd):
    _slapd.branch()
    return _slapd


class Syncer:
    """Does by hand what the agent does: reads the real server, and sends that to the engine."""

    def __init__(self, ldap, agent, clock, file):
        self.ldap, self.agent, self.clock, self.file = ldap, agent, clock, file
        self.operation = make_operation()
        store("secret", "PASSWORD", READER_PASSWORD, project=self.operation.project)

    def __call__(self, **options):
        reply = self.send(self.start(**options), *self.read(**options))
        self.agent.finish()
        return reply

    def start(self, **options):
        order(edit(self.operation, steps=[self.ldap.step(**options)], settings=SETTINGS))
        return started(self.agent)

    def read(self, password=READER_PASSWORD, **options):
        step = DirectorySyncStep.parse(self.ldap.step(**options))
        read(step=step, password=password, path=self.file)
        people, teams = json.loads(self.file.read_text())
        return [Person(**each) for each in people], [Team(**each) for each in teams]

    def send(self, assignment, people, teams, agent=None):
        agent, listing = agent or self.agent, Listing(assignment.attempt_id, 0, people, teams)
        message = Exchange([], set(agent.held), 0, listings=[listing])
        return exchange(agent.id, agent.process.token, message, self.clock.now).synced[0]


@pytest.fixture
def sync(ldap, agent, clock, tmp_path):
    return Syncer(ldap, agent, clock, tmp_path / "listing")
