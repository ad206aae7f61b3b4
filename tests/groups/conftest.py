import pytest

from tests.engine.conftest import tick_at  # noqa: F401
from tests.groups.support import Member, make_group
from tests.pages.conftest import visitor  # noqa: F401


@pytest.fixture
def pair(db, clock):
    """Two agents in the group etl."""
    make_group()
    return Member("a"), Member("b")
