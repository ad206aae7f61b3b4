import os

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from scheduling.engine import lanes, plan, sql, unopposed
from tests.simulation.machine import Simulation


def simulate(examples, phases=tuple(Phase)):
    chosen = settings(
        max_examples=examples,
        stateful_step_count=40,
        phases=phases,
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(Simulation, settings=chosen)


def test_the_promises_hold_through_random_events(db):
    simulate(int(os.environ.get("SIMULATION_EXAMPLES", 15)))


def _no_overlap_check(monkeypatch):
    monkeypatch.setattr(lanes.Lane, "enter", lambda *_: None)


def _no_look_for_rivals_of_a_new_run(monkeypatch):
    monkeypatch.setattr(unopposed, "_occupied", lambda **_: [])


def _no_check_for_a_stale_reading(monkeypatch):
    monkeypatch.setattr(plan, "UNCHANGED", "true")


def _no_check_that_an_attempt_is_live(monkeypatch):
    update = sql.update

    def unguarded(model, rows, *, where="true", **options):
        return update(
            model, rows, where=where.replace("target.finished_at IS NULL", "true"), **options
        )

    monkeypatch.setattr(sql, "update", unguarded)


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("remove_guard", "complaint"),
    [
        (_no_overlap_check, "two runs overlap"),
        (_no_look_for_rivals_of_a_new_run, "two runs overlap"),
        (_no_check_for_a_stale_reading, "not due|runs, .* missed|not after the last"),
        (_no_check_that_an_attempt_is_live, "a result was overwritten"),
    ],
)
def test_the_simulation_catches_a_missing_guard(db, monkeypatch, remove_guard, complaint):
    remove_guard(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        simulate(200, phases=[Phase.generate])
