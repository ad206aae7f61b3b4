import pytest

from scheduling.engine import presence, vitals
from tests.commands.conftest import machine, rota  # noqa: F401
from tests.pages.conftest import visitor  # noqa: F401


@pytest.fixture(autouse=True)
def _new_process():

    vitals._own.clear()
    presence.unable_to_write.clear()
