import pytest

from tests.support.factories import tick


@pytest.fixture
def tick_at(clock):
    """A turn of the scheduler at each of these times."""

    def turns(*times):
        for time in times:
            clock.set(time)
            tick()

    return turns


@pytest.fixture
def start_at(tick_at, agent):
    """A turn of the scheduler, after which the agent takes what is ready."""

    def start(time):
        tick_at(time)
        return agent.claim()

    return start
