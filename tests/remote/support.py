from scheduling import clock, wire
from scheduling.actions.agents import add_agent
from scheduling.engine.remote import sessions
from scheduling.engine.remote.callers import identify
from scheduling.messages import Exchange, Hello, Report
from scheduling.models import AgentGroup
from scheduling.specs.agents import AgentSpec
from tests.support.factories import ADMIN


def private_agent(name="far-1", group="far"):
    """The agent and its token. Every project may use its group."""
    added = add_agent(AgentSpec.parse({"name": name, "group": group}), by=ADMIN)
    AgentGroup.objects.update(all_projects=True)
    return added


class Remote:
    """One process with a token, driven by hand."""

    def __init__(self, token, nonce="first", folder="folder", boot="boot"):
        self._credentials, self.held = (token, nonce), set()
        self._hello = Hello(folder, "far.example", 4, boot, "Asia/Tokyo", [], "1.0", 77)

    def greet(self):
        sessions.arrive(identify(*self._credentials), self._hello, clock.now())
        return self

    def trade(self, reports=(), free_slots=4, children=()):
        message = Exchange(list(reports), set(self.held), free_slots, list(children))
        orders = sessions.trade(identify(*self._credentials), message, clock.now())
        return wire.ORDERS.validate_json(wire.ORDERS.dump_json(orders))

    def deliver(self, reports):
        sessions.deliver(identify(*self._credentials), reports)

    def claim(self):
        assignments = self.trade().assignments
        self.held |= {each.attempt_id for each in assignments}
        return assignments

    def finish(self):
        held, self.held = self.held, set()
        self.trade(map(success, held), free_slots=0)


def success(attempt_id):
    return Report(attempt_id, clock.now(), "succeeded", finished_at=clock.now())
