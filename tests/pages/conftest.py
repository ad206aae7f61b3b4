import pytest

from scheduling.models import User
from tests.pages.visitor import Visitor


@pytest.fixture
def visitor(client, db, clock):
    client.force_login(User.objects.create_superuser("ada"))
    return Visitor(client)
