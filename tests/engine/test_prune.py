import pytest

from scheduling.engine import prune as prune_pass
from scheduling.engine.prune import prune
from scheduling.models import Attempt, LogChunk, Run
from tests.support.factories import make_job, make_operation, make_project
from tests.support.history import history


@pytest.fixture
def work(clock, agent):
    def each_hour(*states):
        for hour, state in enumerate(states, 9):
            clock.set(f"{hour:02}:00")
            agent.work(state, "output")

    return each_hour


@pytest.fixture
def prune_after(clock):
    def advance_and_prune(duration):
        clock.advance(duration)
        while prune(clock.now):
            pass

    return advance_and_prune


def test_logs_go_after_30_days_and_runs_after_90(work, prune_after):
    make_job()
    work("succeeded", "succeeded")
    prune_after("29d")
    assert LogChunk.objects.count() == 2
    prune_after("2d")
    assert (LogChunk.objects.count(), Attempt.objects.filter(log_pruned=True).count()) == (1, 1)
    prune_after("58d")
    assert Run.objects.count() == 2
    prune_after("2d")
    assert (history(), Attempt.objects.count()) == (["10:00 succeeded"], 1)


def test_the_latest_run_and_the_latest_success_stay(work, prune_after, monkeypatch):
    monkeypatch.setattr(prune_pass, "BATCH", 1)
    make_job()
    work("succeeded", "succeeded", "failed", "failed", "failed")
    prune_after("100d")
    assert history() == ["10:00 succeeded", "13:00 failed"]


def test_a_live_run_stays(start_at, prune_after):
    make_job()
    for time in ("09:00", "10:00", "11:00"):
        start_at(time)
    prune_after("100d")
    assert history() == ["09:00 running", "11:00 skipped"]


def test_an_operations_retention_overrides_its_projects(work, prune_after):
    make_project(retention={"runs": "2d"})
    brief = make_job("brief")
    lasting = make_job("lasting", operation=make_operation(retention={"runs": "10d"}))
    work("succeeded", "succeeded")
    prune_after("3d")
    assert (len(history(job=brief)), len(history(job=lasting))) == (1, 2)
