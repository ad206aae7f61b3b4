from tests.alerts.conftest import inbox, mailbox  # noqa: F401
from tests.commands.conftest import rota  # noqa: F401
from tests.groups.conftest import pair, tick_at, visitor  # noqa: F401
