from tests.commands.conftest import rota  # noqa: F401
from tests.engine.conftest import start_at, tick_at  # noqa: F401
from tests.pages.conftest import visitor  # noqa: F401
