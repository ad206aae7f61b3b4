import pytest

from tests.support.factories import tick


@pytest.fixture
def start(agent):
    """A turn of the scheduler. Returns the ids of the runs that the agent then takes."""

    def turn(slots=1_000):
        tick()
        return [each.run_id for each in agent.claim(slots)]

    return turn
