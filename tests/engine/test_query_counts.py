from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.engine.outlook import outlook
from scheduling.engine.rescue import rescue
from scheduling.models import Run
from tests.support.factories import make_jobs, make_schedule, make_triggered_job, tick
from tests.support.history import history


def queries_of(*actions):
    counts = []
    for action in actions:
        with CaptureQueriesContext(connection) as queries:
            action()
        counts.append(len(queries))
    return counts


def test_a_thousand_jobs_due_at_once_take_as_many_queries_as_ten(clock, agent):
    schedule = make_schedule()

    def counts_at(time):
        clock.set(time)
        return queries_of(tick, agent.claim, lambda: agent.finish(output="done"))

    make_jobs(10, schedule, "few")
    few = counts_at("09:00")
    make_jobs(990, schedule, "many")
    assert counts_at("10:00") == few
    assert len(history(state="succeeded")) == 1_010


@pytest.fixture
def effort_at(clock, agent):
    """How many instructions SQLite executes, in hundreds, to take what is due to its end."""

    def effort(time):
        clock.set(time)
        hundreds = []
        connection.connection.set_progress_handler(lambda: hundreds.append(1), 100)
        try:
            agent.work()
            tick()
            rescue(clock.now)
            outlook(clock.now, clock.now)
        finally:
            connection.connection.set_progress_handler(None, 0)
        return len(hundreds)

    return effort


@pytest.mark.one_database
def test_sqlites_work_grows_in_step_with_the_jobs_due(effort_at):
    schedule = make_schedule()
    make_jobs(50, schedule, "few")
    few = effort_at("09:00")
    make_jobs(450, schedule, "many")
    assert effort_at("10:00") < 12 * few


@pytest.mark.one_database
def test_sqlites_work_does_not_grow_with_history(effort_at):
    make_triggered_job({"kind": "after_end", "delay": "1h"})
    effort_at("08:30:01")
    without = effort_at("09:30:01")
    run = Run.objects.values().first()
    Run.objects.bulk_create(
        Run(**run | {"id": None, "due_at": run["due_at"] - timedelta(hours=hours)})
        for hours in range(1, 2_000)
    )
    assert effort_at("10:30:01") < 2 * without
    assert len(history(state="succeeded")) == 2_002


def test_an_agents_absence_takes_as_many_queries_for_many_jobs_as_for_few(clock, agent):
    schedule = make_schedule()
    agent.stop()

    def counts_over_three_hours():
        return queries_of(*[lambda: (clock.advance("1h"), tick())] * 3)[1:]

    make_jobs(5, schedule, "few")
    few = counts_over_three_hours()
    make_jobs(200, schedule, "many")
    first_record, growing = counts_over_three_hours()
    assert first_record <= growing == few[1]
    assert len(history(state="missed")) == 205
