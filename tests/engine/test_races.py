from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from scheduling.actions.schedules import save_schedule
from scheduling.actions.starting import run_job
from scheduling.engine import plan as plan_pass
from scheduling.models import Attempt, Job, Run
from tests.support.factories import (
    ADMIN,
    HandDrivenAgent,
    make_job,
    make_jobs,
    make_schedule,
    schedule_spec,
    tick,
)
from tests.support.history import history

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("agent")]


def together(*actions):
    """Starts them at one moment, each on a connection of its own."""
    barrier = Barrier(len(actions), timeout=20)

    def act(action):
        try:
            connection.ensure_connection()
            barrier.wait()
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(act, actions))


def test_two_schedulers_that_read_the_same_due_jobs_make_one_run_each(clock, monkeypatch):
    make_jobs(30, make_schedule())
    clock.set("09:00")
    both_have_read, read_due = Barrier(2, timeout=20), plan_pass.read_due

    def read_and_meet(*which):
        if due := read_due(*which):
            both_have_read.wait()
        return due

    monkeypatch.setattr(plan_pass, "read_due", read_and_meet)
    together(tick, tick)
    assert history(admitted=True) == history() == ["09:00 waiting"] * 30


def test_two_agents_never_get_the_same_run(tick_at, agent):
    make_jobs(40, make_schedule())
    other = HandDrivenAgent("other")
    tick_at("09:00")
    first, second = together(lambda: agent.claim(25), lambda: other.claim(25))
    assert sorted(each.run_id for each in first + second) == sorted(
        Run.objects.values_list("pk", flat=True)
    )
    assert Attempt.objects.count() == 40


def test_forbid_admits_one_run_whoever_asks_at_the_same_moment(clock, agent):
    job = make_job()
    clock.set("09:00")

    def ask():
        run_job(job, by=ADMIN)
        tick()

    together(ask, ask, ask, tick)
    assert (Run.objects.count(), len(agent.claim())) == (4, 1)


def test_an_edit_that_races_two_schedulers_loses_no_time_and_wins_the_next(clock):
    schedule = make_schedule()
    make_jobs(30, schedule)
    clock.set("09:00")
    spec = schedule_spec(cron="15 * * * *")
    together(tick, tick, lambda: save_schedule(schedule.project, spec, by=ADMIN, schedule=schedule))
    assert history() == ["09:00 waiting"] * 30
    assert {job.next_due_at for job in Job.objects.all()} == {clock.now.replace(minute=15)}
