import pytest

from scheduling.actions.backfill import backfill, propose
from scheduling.actions.single_times import move_time
from scheduling.actions.toggles import switch_off
from scheduling.models import Job, Mark, Run
from scheduling.specs.backfill import Backfill
from tests.engine.test_query_counts import queries_of
from tests.pauses.support import at, make_window
from tests.support.factories import ADMIN, make_job, make_operation, make_triggered_job
from tests.support.history import history

pytestmark = pytest.mark.usefixtures("agent")


def days(first="2030-03-01", last="2030-03-03", **more):
    return Backfill.parse({"from": first, "to": last, **more})


def test_runs_go_one_at_a_time_oldest_first_each_with_its_own_due_time(start_at, agent):
    job = make_job(cron="0 6 * * *")
    switch_off(job, by=ADMIN)
    backfill(job, days(), by=ADMIN)
    for day in (1, 2, 3):
        assert [run.due_at for run in start_at("08:31")] == [at(f"2030-03-0{day} 06:00")]
        agent.finish()


def test_times_that_succeeded_are_left_out_unless_asked_and_live_ones_always(agent, clock):
    job = make_job(cron="0 6 * * *")
    backfill(job, days(), by=ADMIN)
    agent.work()
    agent.work("failed")
    assert [fill.due_at.day for fill in propose(job, days(), clock.now).fills] == [2]
    again = propose(job, days(include_succeeded=True), clock.now)
    assert [fill.due_at.day for fill in again.fills] == [1, 2]


def test_each_window_runs_from_the_previous_due_time_and_the_mark_stays(agent, clock):
    settings = {"HISTORICALSTARTDATE": {"type": "date", "default": "2020-01-01"}}
    operation = make_operation(data_window=True, settings=settings)
    job = make_job(cron="0 6 * * 1-5", operation=operation)
    backfill(job, days(last="2030-03-31"), by=ADMIN)
    agent.work()
    agent.work()
    windows = [run.settled.window for run in Run.objects.filter(state="succeeded").order_by("pk")]
    assert [f"{each.start:%d %H} to {each.end:%d %H}" for each in windows] == [
        "28 06 to 01 06",
        "01 06 to 04 06",
    ]
    assert not Mark.objects.exists()


def test_a_rhythm_keeps_its_phase_before_the_schedule_began(clock):
    job = make_triggered_job({"kind": "interval", "every": "7h"})
    fills = propose(job, days("2030-03-03", "2030-03-04"), clock.now).fills
    assert [f"{fill.due_at:%H:%M}" for fill in fills] == ["04:30", "11:30", "18:30", "01:30"]


def test_a_maintenance_window_holds_a_backfill(start_at):
    job = make_job(cron="0 6 * * *")
    make_window(job, cron="0 8 * * *")
    backfill(job, days(), by=ADMIN)
    assert start_at("09:00") == []
    assert len(start_at("10:00")) == 1


def test_a_thousand_runs_take_as_many_queries_as_a_few():
    job = make_job(cron="0 6 * * *")
    few, many = days(), days("2027-06-05", "2030-02-28")
    counts = queries_of(*(lambda w=wish: backfill(job, w, by=ADMIN) for wish in (few, many)))
    assert (counts[0], len(history())) == (counts[1], 1_003)


@pytest.mark.parametrize(
    ("first", "last", "cause"),
    [
        ("1970-01-01", "9999-12-31", "at most 1,000 runs"),
        ("2027-06-04", "2030-02-28", "at most 1,000 runs"),
        ("2030-03-05", "2030-03-06", "is to come"),
        ("2030-03-02", "2030-03-01", "before the first"),
    ],
)
def test_a_bad_range_makes_no_run(rota, first, last, cause):
    make_job(cron="0 6 * * *")
    result = rota("backfill", "warehouse", "--job=job", "--from", first, "--to", last)
    assert (result.code, history()) == (2, [])
    assert cause in result.err


def test_the_command_previews_what_it_then_makes(rota):
    make_job(cron="0 6 * * *")
    command = "backfill", "warehouse", "--job=job", "--from=2030-03-02", "--to=2030-03-03"
    listed = rota(*command, "--dry-run").out.split()
    assert history() == []
    runs = Run.objects.filter(pk__in=rota(*command).out.split()).order_by("pk")
    assert [run.due_at.isoformat() for run in runs] == listed
    assert len(listed) == 2


def test_a_time_that_was_moved_is_not_run_twice(agent, clock):
    job = make_job(cron="0 9 * * *")
    move_time(job, at("09:00"), at("2030-03-05 06:00"), by=ADMIN)
    wish = days("2030-03-04", "2030-03-04")
    clock.set("10:00")
    assert propose(Job.objects.get(), wish, clock.now).live == 1
    clock.set("2030-03-05 06:00")
    agent.work()
    assert propose(Job.objects.get(), wish, clock.now).succeeded == 1
