"""A pytest plugin that points Rota at a scratch folder and at the database of `--database`."""

import os
import tempfile
from contextlib import ExitStack

import pytest

from tests.support import postgres

SERVER = "TEST_POSTGRES_SERVER"
# Each worker may be running several schedulers, with a dozen connections each.
_SHARED = f"-c max_connections={100 * (os.cpu_count() + 1)} -c fsync=off"


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite")


def unavailable(what, advice):
    """Skips a test that needs a missing program, or fails it in CI."""
    message = f"{what} was not found: {advice}"
    if os.environ.get("CI"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    """Runs before pytest-django reads the settings."""
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    for name in [name for name in os.environ if name.startswith("ROTA_")]:
        del os.environ[name]
    os.environ["ROTA_HOME"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="rota-"))
    os.environ["ROTA_SECRET_KEY"] = "a key for tests only, long enough to be accepted"
    if early_config.known_args_namespace.database == "postgresql" and postgres.find_binaries():
        if SERVER not in os.environ:  # xdist's workers share the controller's server
            os.environ[SERVER] = stack.enter_context(postgres.cluster(_SHARED))
        os.environ["ROTA_DATABASE_URL"] = f"{os.environ[SERVER]}/rota"


def pytest_collection_modifyitems(config, items):
    if config.getoption("database") == "postgresql":
        config.hook.pytest_deselected(items=[item for item in items if not _uses_database(item)])
        items[:] = filter(_uses_database, items)


def _uses_database(item):
    if item.get_closest_marker("one_database"):
        return False
    return item.get_closest_marker("django_db") or {"db", "transactional_db", "database_url"} & {
        *item.fixturenames
    }


def pytest_runtest_setup(item):
    if item.config.getoption("database") == "postgresql" and SERVER not in os.environ:
        unavailable("PostgreSQL", postgres.HOW_TO_INSTALL)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    """Tests of locking need SQLite in a file, as it is in use."""
    from django.conf import settings

    database = settings.DATABASES["default"]
    if "sqlite" in database["ENGINE"]:
        database["TEST"]["NAME"] = database["NAME"]


@pytest.fixture
def database_url(request):
    """An empty database for real processes; blank means their default, SQLite."""
    if request.config.getoption("database") == "postgresql":
        return postgres.new_database(os.environ[SERVER])
    return ""


@pytest.fixture(scope="session")
def postgres_server():
    """A real PostgreSQL for tests of users' own connections, whichever database Rota is on."""
    if SERVER in os.environ:
        yield os.environ[SERVER]
        return
    if not postgres.find_binaries():
        unavailable("PostgreSQL", postgres.HOW_TO_INSTALL)
    with postgres.cluster() as url:
        yield url
