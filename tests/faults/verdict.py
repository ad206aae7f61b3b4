"""Holds what the database says against the marks that the steps left."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

from tests.faults.trial import instant

SECOND = timedelta(seconds=1)


def judge(trial, *, forbidding=(), step=SECOND, may_lose=False):
    """For a trial that has ended, whose jobs were all due every `step`."""
    assert_each_time_is_accounted_for_once(trial, step)
    assert_nothing_started_twice(trial)
    assert_results_match_marks(trial, may_lose)
    for operation in forbidding:
        assert_no_overlap(trial, operation)
    assert not trial.step_processes()


def assert_each_time_is_accounted_for_once(trial, step=SECOND):
    covered = defaultdict(list)
    spans = """SELECT job_id, due_at, coalesce(missed_until, due_at) FROM scheduling_run
               WHERE job_id IS NOT NULL AND origin <> 'manual' ORDER BY due_at"""
    for job, first, last in trial.ask(spans):
        covered[job].append((instant(first), instant(last)))
    jobs = trial.ask("SELECT id, next_due_at FROM scheduling_job WHERE problem = ''")
    assert jobs
    for job, coming in jobs:
        following = [first for first, _ in covered[job][1:]] + [instant(coming)]
        assert [last + step for _, last in covered[job]] == following


def assert_nothing_started_twice(trial):
    starts = [mark for mark in trial.marks() if mark.word.startswith("start")]
    assert starts
    assert _repeated((mark.run, mark.attempt) for mark in starts) == []
    assert _repeated((m.job, m.due) for m in starts if m.job and m.attempt == 1) == []


def assert_results_match_marks(trial, may_lose=False):
    rows = trial.ask("SELECT run_id, number, state FROM scheduling_attempt")
    states = {(run, number): state for run, number, state in rows}
    ended = {(mark.run, mark.attempt) for mark in trial.marks("end")}
    assert {(mark.run, mark.attempt) for mark in trial.marks()} <= states.keys()
    assert {key for key, state in states.items() if state == "succeeded"} <= ended
    assert "running" not in states.values()
    interrupted = {"lost", "cancelled"} if may_lose else set()
    assert {states[key] for key in ended} <= {"succeeded", *interrupted}


def assert_no_overlap(trial, operation):
    """Once an attempt has started, no earlier one leaves another mark."""
    latest, marks = None, trial.marks(operation=operation)
    assert marks
    for mark in marks:
        if mark.word == "start":
            latest = mark.run, mark.attempt
        assert (mark.run, mark.attempt) == latest


def lateness(trial, operation, since, until=None):
    """In seconds, least first. A time that got no start at all counts as late without end."""
    until = until or datetime.now(UTC)
    rows = trial.ask(
        f"""SELECT due_at, started_at FROM scheduling_run WHERE job_id =
            (SELECT id FROM scheduling_job WHERE name = '{operation}')"""
    )
    return sorted(
        (instant(started) - instant(due)).total_seconds() if started else float("inf")
        for due, started in rows
        if since <= instant(due) <= until
    )


def assert_on_time(trial, operation, since, until):
    """Promise 7 allows "a few seconds"; a busy machine gets some more."""
    late = lateness(trial, operation, since, until)
    figures(f"{operation} was late by", median=late[len(late) // 2], most=late[-1])
    finite = [seconds for seconds in late if seconds != float("inf")]
    assert finite and finite[-1] < 10
    assert max(map(len, _gaps(trial, operation, since, until)), default=0) < 10


def _gaps(trial, operation, since, until):
    """The stretches of seconds in which no step of an every-second job started."""
    ran = {int(mark.due.timestamp()) for mark in trial.marks("start", operation)}
    seconds = range(int(since.timestamp()) + 1, int(until.timestamp()))
    return "".join(" " if second in ran else "x" for second in seconds).split()


def figures(title, **measured):
    """Shown by `make faults`."""
    shown = ", ".join(f"{name} {value:,.6g}" for name, value in measured.items())
    print(f"MEASURED {title}: {shown}")


def _repeated(keys):
    return [key for key, count in Counter(keys).items() if count > 1]
