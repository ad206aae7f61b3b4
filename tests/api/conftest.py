import pytest

from scheduling.models import User
from tests.api.support import Api
from tests.commands.conftest import rota  # noqa: F401
from tests.pages.visitor import Visitor


@pytest.fixture
def ada(db, clock):
    return User.objects.create_superuser("ada")


@pytest.fixture
def api(ada):
    return Api(ada)


@pytest.fixture
def visitor(client, ada):
    client.force_login(ada)
    return Visitor(client)
