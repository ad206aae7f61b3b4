import pytest

from tests.commands.conftest import rota  # noqa: F401
from tests.pages.conftest import visitor  # noqa: F401


@pytest.fixture(autouse=True)
def _database(db, clock):
    pass
