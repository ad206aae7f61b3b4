"""A pytest plugin that has Hypothesis try the same examples every time, however slowly.

`--hypothesis-profile=explore` tries new ones.
"""

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "explore", derandomize=False, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("same", settings.get_profile("explore"), derandomize=True, database=None)
settings.load_profile("same")


@pytest.fixture(scope="session", autouse=True)
def _no_constants_from_loaded_modules():
    """Hypothesis mixes those in whatever the seed, so examples would depend on earlier tests."""
    with pytest.MonkeyPatch.context() as patch:
        if settings().derandomize:
            name = "hypothesis.internal.conjecture.providers.is_local_module_file"
            patch.setattr(name, lambda _: False, raising=False)  # it has no public switch
        yield
