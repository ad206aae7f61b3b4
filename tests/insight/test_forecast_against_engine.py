"""Each workload is forecast, then run through the real engine, and the two must agree."""

import random
from datetime import timedelta

import pytest

from scheduling.actions.queues import set_reserve, set_width
from scheduling.actions.toggles import switch_off
from scheduling.engine.notice import notice
from scheduling.engine.plan import plan
from scheduling.engine.usual import usual_durations
from scheduling.forecast.play import Play
from scheduling.forecast.workload import read_workload
from scheduling.models import AgentGroup, Job, Queue, Run
from scheduling.specs.queues import Reserve, Width
from tests.insight.support import job_taking, record
from tests.pauses.support import at, make_window
from tests.support.factories import ADMIN, make_job, make_triggered_job, tick

SLOTS = 4


def run_engine(agent, clock, until):
    """A minute at a time, with steps that take as long as their job usually does."""
    usual = usual_durations(Job.objects.values_list("pk", flat=True))
    while clock.now < until:
        for _ in range(2):  # a replaced run stops, and then its replacement starts
            for run in Run.objects.filter(state="running"):
                if run.stop_reason or run.started_at + usual[run.job_id] <= clock.now:
                    [held] = [each for each in agent.held.values() if each.run_id == run.pk]
                    del agent.held[held.attempt_id]
                    report = agent.report(held, "cancelled" if run.stop_reason else "succeeded")
                    report.started_at = run.started_at
                    agent.exchange([report])
            notice(clock.now)
            # The engine numbers runs that are due together in any order; the forecast, by job.
            for pk in Job.objects.filter(next_due_at__lte=clock.now).order_by("pk").values("pk"):
                plan(clock.now, Job.objects.filter(**pk))
            tick()
            if not Run.objects.filter(state="running").exclude(stop_reason="").exists():
                break
        agent.claim(SLOTS - len(agent.held))
        clock.advance("1m")


def compare(agent, clock, until="10:00"):
    """Returns the causes that the forecast found."""
    ended = list(Run.objects.exclude(finished_at=None).values_list("pk", flat=True))
    play = Play(read_workload(clock.now), clock.now, at(until))
    assert play.horizon == play.end
    foreseen = [
        (run.work.job_id, run.due, run.start, run.cause if run.is_dropped else None)
        for run in {*play.runs, *play.workload.live}
        if not (run.is_dropped and run.cause == "paused")  # such a time gets no run
    ]
    run_engine(agent, clock, at(until))
    dropped = {"cancelled": "replaced"}
    real = [
        (
            run.job_id,
            run.due_at.timestamp(),
            run.started_at and run.started_at.timestamp(),
            run.reason_code if run.state == "skipped" else dropped.get(run.state),
        )
        for run in Run.objects.exclude(pk__in=ended)
    ]
    assert sorted(foreseen, key=str) == sorted(real, key=str)
    return {run.cause for run in play.runs} - {None}


@pytest.fixture(autouse=True)
def _shortly_before_nine(_database, clock):
    clock.set("08:58")


def test_overlap_deadlines_and_backlog(agent, clock):
    job_taking(12, "forbid", "*/5 * * * *")
    job_taking(13, "deadline", "*/5 * * * *", starting_deadline="4m")
    job_taking(9, "patient", "* * * * *", starting_deadline="unlimited")
    job_taking(7, "replace", "*/5 * * * *", overlap="replace")
    assert compare(agent, clock, "09:30") == {"overlap", "deadline", "backlog", "replaced"}


def test_queues_slots_and_priority(agent, clock):
    for n in range(4):
        job_taking(6 + n, f"queued {n}", queue="db")
        job_taking(10 + n, f"plain {n}", priority="low" if n == 0 else "normal")
    job_taking(5, "urgent", "3 9 * * *", queue="db", priority="high")
    job_taking(8, "side by side", "*/6 * * * *", overlap="allow")
    set_width(Queue.objects.get(), Width(width=2), by=ADMIN)
    set_reserve(AgentGroup.objects.get(), Reserve(reserved_slots=1), by=ADMIN)
    assert compare(agent, clock, "09:40") == {"queue", "no_slot"}


def test_pauses_chains_and_times_after_an_end(agent, clock):
    held, off = job_taking(3, "held", "*/5 * * * *"), job_taking(3, "off", "*/5 * * * *")
    make_window(held, "7 9 * * *", "12m")
    switch_off(off, by=ADMIN, until=at("09:12"))
    follower = job_taking(4, "follower", "0 0 1 1 *", job={"after": {"operations": ["held"]}})
    clock.set("08:58:59.999999")  # its first time is the next microsecond
    looping = make_triggered_job({"kind": "after_end", "delay": "2m"}, name="looping")
    record(looping, clock.now - timedelta(days=1), 5)
    clock.set("08:59")
    assert compare(agent, clock, "09:30") == {"paused", "superseded", "overlap"}
    assert follower.runs.filter(origin="chained").count() > 1


def test_runs_that_are_under_way_are_played_on(agent, clock):
    for n in range(6):
        job_taking(7 + n, f"job {n}", "*/10 * * * *", queue="db" if n > 3 else None)
    run_engine(agent, clock, at("09:04"))
    assert {"overlap", "no_slot", "queue"} <= compare(agent, clock, "09:30")


@pytest.mark.parametrize("seed", range(2))
def test_a_random_mixture(agent, clock, seed):
    pick = random.Random(seed).choice
    for n in range(8):
        job = job_taking(
            pick([1, 3, 8, 14]),
            f"job {n}",
            f"{pick([0, 1, 2])}-59/{pick([4, 7, 15])} * * * *",
            overlap=pick(["forbid", "forbid", "allow", "replace"]),
            queue=pick([None, None, "a", "b"]),
            priority=pick(["low", "normal", "high"]),
            starting_deadline=pick([None, None, "5m"]),
        )
    twin = make_job("twin", "*/9 * * * *", operation=job.operation, queue="a")
    record(twin, clock.now - timedelta(days=1), 2)
    assert compare(agent, clock, "09:35")
