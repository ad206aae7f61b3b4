from scheduling.actions.starting import run_job
from scheduling.models import Run
from tests.support.factories import ADMIN, make_job, make_operation
from tests.support.history import history, latest_run


def test_a_run_is_skipped_while_the_previous_one_runs(start_at):
    make_job()
    [first] = start_at("09:00")
    assert start_at("10:00") == []
    assert history() == ["09:00 running", "10:00 skipped"]
    assert latest_run().reason == f"Skipped: run {first.run_id} was still running."


def test_the_way_is_clear_once_the_previous_run_has_ended(start_at, agent):
    make_job()
    start_at("09:00")
    agent.finish("failed")
    start_at("10:00")
    assert history() == ["09:00 failed", "10:00 running"]


def test_forbid_holds_across_the_jobs_of_one_operation_and_no_further(start_at):
    operation = make_operation()
    make_job("first", operation=operation)
    make_job("second", operation=operation)
    make_job("unrelated")
    assert sorted(each.operation for each in start_at("09:00")) == ["load", "unrelated"]
    assert history(operation=operation) == ["09:00 running", "09:00 skipped"]


def test_allow_runs_side_by_side(start_at):
    make_job(operation=make_operation(overlap="allow"))
    start_at("09:00")
    start_at("10:00")
    assert history() == ["09:00 running", "10:00 running"]


def test_behind_a_manual_run_one_scheduled_run_waits(start_at, agent):
    manual = run_job(make_job(), by=ADMIN)
    for time in ("08:30", "09:00", "10:00"):
        start_at(time)
    assert history() == ["08:30 running", "09:00 waiting", "10:00 skipped"]
    assert latest_run(state="waiting").reason == f"Waiting for run {manual.pk} to end."
    agent.finish()
    start_at("10:05")
    assert history() == ["08:30 succeeded", "09:00 running", "10:00 skipped"]


def test_manual_runs_wait_their_turn_oldest_first(start_at, agent):
    job = make_job()
    requested = [run_job(job, by=ADMIN).pk for _ in range(3)]
    for run_id in requested:
        assert [each.run_id for each in start_at("08:31")] == [run_id]
        agent.finish()


def test_a_job_has_at_most_ten_runs_waiting_for_a_slot(tick_at, agent):
    make_job(operation=make_operation(overlap="allow"))
    tick_at(*(f"{hour:02}:00" for hour in range(9, 20)))
    assert Run.objects.filter(state="waiting").count() == 10
    assert latest_run().reason == "Skipped: the job already had 10 runs waiting."


def test_within_its_deadline_a_run_waits_and_starts_once_the_way_is_clear(start_at, agent):
    make_job(starting_deadline="10m")
    start_at("09:00")
    assert start_at("10:00") == start_at("10:09") == []
    agent.finish()
    start_at("10:09:59")
    assert history() == ["09:00 succeeded", "10:00 running"]


def test_a_run_is_skipped_when_its_operations_deadline_passes(start_at):
    make_job(operation=make_operation(starting_deadline="10m"))
    [first] = start_at("09:00")
    start_at("10:00")
    assert latest_run().state == "waiting"
    start_at("10:10")
    assert latest_run().reason == (
        f"Skipped: its starting deadline of 10m passed while run {first.run_id} was still running."
    )


def test_a_way_that_clears_after_the_deadline_is_too_late(start_at, agent, clock):
    make_job(starting_deadline="10m")
    start_at("09:00")
    start_at("10:00")
    clock.set("10:20")
    agent.finish()
    assert start_at("10:20") == []
    assert latest_run().reason_code == "deadline"


def test_a_deadline_does_not_limit_the_wait_for_a_slot(tick_at, start_at):
    make_job(starting_deadline="1s")
    tick_at("09:00:30")
    assert len(start_at("09:30")) == 1


def test_a_jobs_unlimited_wait_overrides_its_operations_up_to_ten_runs(start_at, agent):
    make_job(operation=make_operation(starting_deadline="1m"), starting_deadline="unlimited")
    for hour in range(9, 21):
        start_at(f"{hour:02}:00")
    assert history(state="waiting") == [f"{hour}:00 waiting" for hour in range(10, 20)]
    assert latest_run().reason_code == "backlog"
    agent.finish()
    assert [each.due_at.hour for each in start_at("20:30")] == [10]
