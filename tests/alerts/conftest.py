import pytest

from tests.agents.test_email import inbox  # noqa: F401
from tests.alerts.support import Webhook
from tests.engine.conftest import start_at, tick_at  # noqa: F401
from tests.pages.conftest import visitor  # noqa: F401


@pytest.fixture
def mailbox(inbox, settings):  # noqa: F811
    settings.ROTA_EMAIL_URL = inbox.grants["mail_url"]
    settings.ROTA_URL = "https://rota.example.com"
    return inbox


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server
        server.shutdown()
