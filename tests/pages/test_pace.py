from console.live.pace import LONGEST_SECONDS, Pace
from scheduling.changes import Topic

RUNS = {Topic.RUNS}


def after(requests, header=b"hx-request"):
    pace = Pace()
    assert pace.release(RUNS, 100) == RUNS
    for _ in range(requests):
        pace.count(scope={"headers": [(header, b"true")]})
    return pace


def test_a_few_open_pages_or_many_other_requests_hold_nothing_back():
    assert after(2).release(RUNS, 100.25) == RUNS
    assert after(500, b"authorization").release(RUNS, 100.25) == RUNS


def test_many_open_pages_hear_of_runs_less_often_but_in_the_end():
    pace = after(500)
    assert pace.release(RUNS, 101) == set()
    assert pace.release(set(), 100 + LONGEST_SECONDS) == RUNS


def test_an_edit_is_passed_on_at_once_with_whatever_was_held():
    pace = after(500)
    pace.release(RUNS, 101)
    assert pace.release({Topic.DEFINITIONS}, 101) == {Topic.RUNS, Topic.DEFINITIONS}
