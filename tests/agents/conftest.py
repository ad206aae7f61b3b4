import textwrap
from datetime import timedelta

import pytest

from tests.agents.bench import Bench


@pytest.fixture(scope="session")
def shared_bench(tmp_path_factory):
    """One for all, so that the built-in steps' workers load their libraries once."""
    home = tmp_path_factory.mktemp("home")
    (home / "code").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("PYTHONPATH", str(home / "code"))
        bench = Bench(home)
    yield bench
    bench.close()


@pytest.fixture
def bench(shared_bench):
    yield shared_bench
    assert not (shared_bench.home / "x").exists(), "a value was run as a command"
    assert not list((shared_bench.home / "agent/scratch").iterdir())
    for file in shared_bench.home.iterdir():
        if not file.is_dir():
            file.unlink()


@pytest.fixture
def short_grace(monkeypatch):
    monkeypatch.setattr("agents.processes.stopping.STOP_GRACE", timedelta(seconds=0.2))


@pytest.fixture
def module(bench, tmp_path):
    """Writes a module on the agent's PYTHONPATH, and returns a step that calls its `main`."""

    def write(source, **options):
        (bench.home / f"code/{tmp_path.name}.py").write_text(textwrap.dedent(source))
        return {"name": "call", "kind": "python", "function": f"{tmp_path.name}:main", **options}

    return write
