from contextlib import closing

import pytest

from tests.faults.trial import Trial


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="the fault suite at its full size")


@pytest.fixture
def size(request):
    """Picks a figure for the form of the suite that is running."""
    return lambda short, full: full if request.config.getoption("full", False) else short


@pytest.fixture
def full_only(size):
    if size(short=True, full=False):
        pytest.skip("It has no short form: run `make faults`.")


@pytest.fixture
def short_on_sqlite_only(size, database_url):
    if database_url and size(short=True, full=False):
        pytest.skip("On PostgreSQL it has no short form: run `make faults`.")


@pytest.fixture
def trial(tmp_path, database_url):
    """Not started yet."""
    with closing(Trial(tmp_path, database_url)) as trial:
        yield trial
