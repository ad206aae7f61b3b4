"""`serve` is told to stop while it has work. The quicker ways out are in tests/service."""

import json
import time

import pytest

from tests.faults.verdict import assert_nothing_started_twice, figures
from tests.support.service import eventually


@pytest.mark.usefixtures("full_only")
def test_work_has_the_stated_time_to_finish_and_the_rest_is_cancelled(trial):
    operations = {
        "brief": trial.marking("until [ -e go ]; do sleep 0.1; done; sleep 20"),
        "endless": trial.marking("sleep 3000"),
        "deaf": trial.marking("trap '' TERM; sleep 3000"),
    }
    trial.define(operations=operations)
    try:
        trial.start("--capacity", "3")
        for name in operations:
            trial.must("run", f"p/{name}")
        eventually(lambda: len(trial.marks("start")) == 3)
        began = time.monotonic()
        trial.process.terminate()
        (trial.folder / "go").touch()
        assert trial.process.wait(60) == 0
    finally:
        trial.stop()
    figures("seconds to stop", taken=time.monotonic() - began)

    assert time.monotonic() - began > 30
    assert "Waiting up to 30s for 3 running run(s)" in (trial.folder / "serve.log").read_text()
    runs = json.loads(trial.must("runs", "--json"))
    cancelled = ("cancelled", "Cancelled: its agent was shut down.")
    assert {run["operation"]: (run["state"], run["reason"] or "") for run in runs} == {
        "brief": ("succeeded", ""),
        "endless": cancelled,
        "deaf": cancelled,
    }
    assert [mark.operation for mark in trial.marks("end")] == ["brief"]
    assert_nothing_started_twice(trial)
    assert not trial.step_processes()
