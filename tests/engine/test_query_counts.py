from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.factories import make_jobs, make_schedule, tick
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
