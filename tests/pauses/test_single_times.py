from datetime import date

import pytest

from scheduling.actions.schedules import save_schedule
from scheduling.actions.single_times import move_time, restore_time
from scheduling.shapes import Invalid
from tests.pauses.support import at
from tests.support.factories import ADMIN, make_job, schedule_spec
from tests.support.history import history, latest_run, next_time

pytestmark = pytest.mark.usefixtures("agent")


def test_a_skipped_time_is_left_out_for_that_job_alone(tick_at):
    job = make_job()
    sibling = make_job("sibling", schedule=job.schedule)
    move_time(job, at("09:00"), None, by=ADMIN)
    assert (next_time(job), next_time(sibling)) == ("10:00", "09:00")
    tick_at("09:00", "10:00")
    assert history(job=job) == ["10:00 waiting"]


@pytest.mark.parametrize("to", ["08:45", "09:20"])
def test_a_moved_time_runs_once_at_its_new_time(clock, agent, to):
    job = make_job()
    move_time(job, at("09:00"), at(to), by=ADMIN)
    assert next_time(job) == to
    for time in ("08:45", "09:00", "09:20", "10:00"):
        clock.set(time)
        agent.work()
    assert history() == [f"{to} succeeded", "10:00 succeeded"]


def test_a_move_outlives_an_edit_and_keeps_its_business_date(tick_at, clock):
    job = make_job(cron="0 23 4 * *")
    move_time(job, at("23:00"), at("2030-03-05 06:00"), by=ADMIN)
    clock.set("23:30")
    spec = schedule_spec("job", "0 22 4 * *")
    save_schedule(job.project, spec, by=ADMIN, schedule=job.schedule)
    tick_at("2030-03-05 06:00")
    assert latest_run().business_date == date(2030, 3, 4)


def test_a_change_can_be_undone_until_either_time_has_come(clock):
    job = make_job()
    restore_time(move_time(job, at("09:00"), None, by=ADMIN), by=ADMIN)
    assert next_time(job) == "09:00"
    move = move_time(job, at("10:00"), at("08:45"), by=ADMIN)
    clock.set("08:45")
    with pytest.raises(Invalid, match="too late"):
        restore_time(move, by=ADMIN)


@pytest.mark.parametrize(
    ("time", "to", "cause"),
    [
        ("09:10", "09:20", "not one of"),
        ("08:00", "09:20", "not one of"),
        ("09:00", "08:00", "already passed"),
        ("09:00", "10:00", "planned for this time"),
        ("09:00", "12:00", "planned for this time"),
        ("12:30", "12:40", "Undo that first"),
    ],
)
def test_a_move_that_would_lose_or_double_a_run_is_refused(time, to, cause):
    job = make_job()
    move_time(job, at("12:00"), at("12:30"), by=ADMIN)
    with pytest.raises(Invalid, match=cause):
        move_time(job, at(time), at(to), by=ADMIN)
