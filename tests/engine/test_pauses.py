from datetime import timedelta

import pytest

from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.engine.admit import admit
from tests.support.factories import ADMIN, make_job, make_project
from tests.support.history import history, latest_run, next_time

pytestmark = pytest.mark.usefixtures("agent")


@pytest.mark.parametrize("scope", ["job", "operation", "schedule", "project"])
def test_a_toggle_passes_times_over_and_resuming_fires_none_of_them(tick_at, clock, scope):
    job = make_job()
    bystander = make_job(project=make_project("other"))
    target = getattr(job, scope, job)
    switch_off(target, by=ADMIN)
    tick_at("09:00")
    assert history(job=bystander) == ["09:00 waiting"]
    clock.set("10:00:01")
    switch_on(target, by=ADMIN)
    tick_at("10:00:01")
    assert (history(job=job), next_time(job)) == ([], "11:00")
    tick_at("11:00")
    assert history(job=job) == ["11:00 waiting"]


def test_ending_a_projects_pause_leaves_each_jobs_own_toggle(tick_at):
    off, on = make_job("off"), make_job("on")
    switch_off(off, by=ADMIN)
    switch_off(off.project, by=ADMIN)
    switch_on(off.project, by=ADMIN)
    tick_at("09:00")
    assert (history(job=off), history(job=on)) == ([], ["09:00 waiting"])


def test_a_pause_ends_by_itself_and_its_end_is_not_covered(tick_at, clock):
    switch_off(make_job(), by=ADMIN, until=clock.now + timedelta(minutes=90))
    tick_at("09:00", "10:00")
    assert history() == ["10:00 waiting"]


def test_a_waiting_run_is_held_and_goes_ahead_afterwards(tick_at, start_at, agent):
    job = make_job()
    tick_at("09:00")
    switch_off(job, by=ADMIN, reason="audit")
    assert agent.claim() == start_at("09:10") == []
    assert latest_run().reason == f"Waiting: the job was switched off by {ADMIN.name} (audit)."
    switch_on(job, by=ADMIN)
    assert len(start_at("09:20")) == 1


def test_a_pass_that_began_before_a_pause_does_not_admit_through_it(tick_at, agent, clock):
    job = make_job()
    tick_at("09:00")
    began = clock.now
    clock.advance("1s")
    switch_off(job, by=ADMIN)
    admit(began)
    assert agent.claim() == []


def test_an_overdue_time_from_before_a_pause_is_recorded_and_not_run(tick_at, clock):
    job = make_job()
    clock.set("09:10")
    switch_off(job, by=ADMIN)
    tick_at("09:20")
    assert history() == ["09:00 skipped"]
    assert "switched off" in latest_run().reason


def test_run_now_works_while_switched_off_and_leaves_the_schedule(start_at):
    job = make_job()
    switch_off(job, by=ADMIN)
    run_job(job, by=ADMIN)
    assert len(start_at("08:31")) == 1
    assert (next_time(job), job.last_due_at) == ("09:00", None)
