import random
from datetime import timedelta

import pytest

from scheduling.actions.maintenance import delete_window, shut_window
from scheduling.actions.single_times import move_time
from scheduling.actions.toggles import switch_off, switch_on
from scheduling.engine.outlook import outlook
from scheduling.engine.pauses import Pauses
from scheduling.models import Pause, Run
from scheduling.shapes import Invalid
from tests.pauses.support import at, make_window
from tests.support.factories import ADMIN, make_job
from tests.support.history import history, latest_run

pytestmark = pytest.mark.usefixtures("agent")


def test_a_window_holds_by_default_each_time_it_opens_and_stays_one_row(start_at, agent):
    make_window(make_job(cron="0 10 * * *").project)
    for day in ("2030-03-04", "2030-03-05"):
        assert start_at(f"{day} 10:00") == []
        assert "maintenance window “patching”" in latest_run().reason
        assert [run.due_at for run in start_at(f"{day} 11:30")] == [at(f"{day} 10:00")]
        agent.finish()
    assert Pause.objects.count() == 1


def test_a_window_may_skip_instead(tick_at):
    make_window(make_job(), due="skip")
    tick_at("10:00", "11:00", "11:30")
    assert history() == ["09:00 missed"]


def test_an_opening_takes_back_a_run_that_no_agent_has_claimed(tick_at, start_at):
    make_window(make_job(cron="0 9 * * *"))
    tick_at("09:00")
    assert start_at("09:30") == []
    assert len(start_at("11:30")) == 1


def test_the_scheduler_wakes_as_a_window_opens_and_shuts():
    make_window(make_job(cron="0 0 1 1 *"))
    for now in (at("09:29:57"), at("11:29:57")):
        assert outlook(now, now).seconds_to_next == 3


def test_a_window_and_a_toggle_leave_each_other_alone(start_at, clock):
    job = make_job()
    window = make_window(job, cron="0 8 * * *")
    switch_on(job, by=ADMIN)
    assert start_at("09:00") == []
    switch_off(job, by=ADMIN)
    delete_window(window, by=ADMIN)
    assert start_at("09:10") == []


def test_ending_an_opening_early_keeps_the_later_ones(start_at, agent, clock):
    window = make_window(make_job(cron="0 10 * * *"))
    start_at("10:00")
    shut_window(window, by=ADMIN)
    assert len(start_at("10:01")) == 1
    agent.finish()
    assert start_at("2030-03-05 10:00") == []


def test_editing_a_window_does_not_change_what_was_in_force(clock):
    job = make_job()
    window = make_window(job)
    clock.set("15:00")
    make_window(job, cron="0 13 * * *", window=window)
    pauses = Pauses([job.in_force], at("00:00"), at("2030-03-05 23:00")).of(job.in_force)
    assert [f"{pause.starts_at:%d %H:%M}" for pause in pauses] == ["04 09:30", "05 13:00"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"cron": "*/5 * * * *"}, "at most once an hour"),
        ({"triggers": [{"kind": "once", "at": "2030-03-01T09:00"}]}, "have passed"),
        ({"triggers": [{"kind": "startup"}]}, "known ahead"),
        ({"name": "taken"}, "has this name"),
    ],
)
def test_a_senseless_window_is_refused(fields, cause):
    job = make_job()
    make_window(job, name="taken")
    with pytest.raises(Invalid, match=cause):
        make_window(job, **fields)


@pytest.mark.parametrize("missed", ["none", "latest", "all"])
@pytest.mark.parametrize("due", ["skip", "hold"])
def test_every_due_time_is_accounted_for_once_through_outages(clock, agent, missed, due):
    job, dice = make_job(missed=missed), random.Random(missed + due)
    make_window(job.project, cron="30 1,13 * * *", duration="3h", due=due)
    skipped, moved, target = at("19:00"), at("21:00"), at("2030-03-05 07:20")
    move_time(job, skipped, None, by=ADMIN)
    move_time(job, moved, target, by=ADMIN)
    while clock.now < at("2030-03-07 00:00"):
        clock.advance(timedelta(minutes=dice.choice([30, 30, 60, 400])))
        agent.work()
    hours = [at("09:00") + timedelta(hours=n) for n in range(100)]
    times = {time for time in hours if time <= clock.now} - {skipped, moved} | {target}
    covered = {time for time in times if time.hour % 12 in (2, 3, 4)}
    runs = list(Run.objects.exclude(state="missed"))
    accounted = [run.due_at for run in runs if run.origin != "held"]
    for record in Run.objects.filter(state="missed"):
        inside = [t for t in times - covered if record.due_at <= t <= record.missed_until]
        assert len(inside) == record.missed_count
        accounted += inside
    assert sorted(accounted) == sorted(times - covered)
    held = {run.due_at for run in runs if run.origin == "held"}
    assert held <= covered
    assert bool(held) == (due == "hold")
