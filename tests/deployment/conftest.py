import pytest

from tests.deployment.support import make_environment, release
from tests.support.factories import make_job


@pytest.fixture
def production(db, clock):
    return make_environment()


@pytest.fixture
def job(production):
    """Hourly, and deployed as release 1."""
    job = make_job("load", environment="production")
    release(production)
    job.refresh_from_db()
    return job
