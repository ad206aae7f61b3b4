"""A pytest plugin that keeps `make test` short. `make test-all` runs what it leaves out."""

LONG = (
    "tests/api/test_generated.py::test_no_generated_request_meets_a_fault[many]",
    "tests/limits/test_growth.py",
    "tests/test_packaging.py",
    "tests/simulation/test_promises.py::test_the_simulation_catches_a_missing_guard",
)
# Sweeps, and tests with real processes, that have little to do with the database.
LONG_A_SECOND_TIME = (
    "tests/access/test_routes.py",
    "tests/api/test_commands.py",
    "tests/api/test_coverage.py",
    "tests/api/test_generated.py",
    "tests/api/test_out.py",
    "tests/commands/test_with_service.py",
    "tests/directory/test_with_service.py",
    "tests/faults/test_load.py",
    "tests/insight/test_forecast_against_engine.py",
    "tests/remote/test_celery_workers.py",
    "tests/remote/test_private_agent.py",
    "tests/service/test_serve.py",
    "tests/sign_in/test_deployment.py",
    "tests/system/test_keys.py",
)


def pytest_addoption(parser):
    parser.addoption("--short", action="store_true", help="leave out the longest tests")


def pytest_collection_modifyitems(config, items):
    if config.getoption("short"):
        is_second_time = config.getoption("database") == "postgresql"
        left_out = LONG + (LONG_A_SECOND_TIME if is_second_time else ())
        config.hook.pytest_deselected(items=[i for i in items if i.nodeid.startswith(left_out)])
        items[:] = [item for item in items if not item.nodeid.startswith(left_out)]
