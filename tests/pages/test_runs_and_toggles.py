import pytest

from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.models import Job, Pause, Run
from tests.pages.log import text_in
from tests.support.factories import ADMIN, make_job, tick


@pytest.mark.parametrize("scope", ["project", "operation", "schedule"])
def test_a_held_job_says_which_toggle_holds_it(visitor, scope):
    job = make_job()
    url = f"/{scope}s/{getattr(job, scope).pk}/toggle/"
    visitor.press(f"{url}?to=off")
    page = visitor.open("/jobs/")
    assert f"Held by {scope}" in page.text_of(f"row-{job.pk}")
    assert page.find(f"toggle-job-{job.pk}").attributes["aria-checked"] == "true"
    assert "By ada" in visitor.open(f"/jobs/{job.pk}/").text_of(f"hold-{scope}")
    visitor.press(f"{url}?to=on")
    assert "Held" not in visitor.open("/jobs/").text_of(f"row-{job.pk}")


def test_switching_a_shared_schedule_first_names_its_operations(visitor):
    schedule = make_job("extract").schedule
    make_job("publish", schedule=schedule)
    url = f"/schedules/{schedule.pk}/toggle/?to=off"
    question = visitor.press(url)
    assert "shared by 2 operations" in question
    assert "publish" in question
    assert not Pause.objects.exists()
    visitor.confirm(url)
    assert Pause.objects.get().target_id == schedule.pk


def test_run_now_works_while_switched_off_and_leaves_the_schedule(visitor, agent):
    job = make_job()
    switch_off(job, by=ADMIN)
    assert "while it is off?" in visitor.press(f"/jobs/{job.pk}/run/")
    assert not Run.objects.exists()
    visitor.confirm(f"/jobs/{job.pk}/run/")
    agent.work()
    assert [*Run.objects.values_list("state", "requested_by")] == [("succeeded", "ada")]
    assert Job.objects.get().next_due_at == job.next_due_at


def test_a_link_cannot_start_a_run(visitor):
    assert visitor.client.get(f"/jobs/{make_job().pk}/run/").status_code == 405


def test_cancelling_asks_first_and_says_when_it_is_too_late(visitor):
    visitor.press(f"/operations/{make_job().operation_id}/run/")
    url = f"/runs/{Run.objects.get().pk}/cancel/"
    assert "It will not start" in visitor.press(url)
    assert Run.objects.get().state == "waiting"
    visitor.confirm(url)
    assert Run.objects.get().state == "cancelled"
    assert "has already ended" in visitor.press(url)


def test_a_run_shows_its_steps_exit_code_reason_and_log(visitor, agent):
    run = run_job(make_job(), by=ADMIN)
    agent.work("failed", output="<b>no disk</b>\n", reason="The command exited with 1.")
    page = visitor.open(f"/runs/{run.pk}/")
    assert "Exit code 1" in page.text_of("steps")
    assert "The command exited with 1." in page.text_of("reason")
    download = visitor.client.get(f"/runs/{run.pk}/download/")
    assert download.text == "<b>no disk</b>\n"
    assert download["Content-Type"].startswith("text/plain")


def test_the_log_continues_from_where_the_reader_is(visitor, agent):
    run = run_job(make_job(), by=ADMIN)
    url = f"/runs/{run.pk}/log/"
    assert visitor.client.get(url).json()["when_empty"] == "It has not started yet."
    tick()
    [assignment] = agent.claim()
    agent.exchange([agent.report(assignment, "running", "first\n")])
    log = visitor.client.get(url).json()
    assert (text_in(log), log["ended"]) == ("first", False)
    agent.finish()
    rest = visitor.client.get(url, {"attempt": log["attempt"], "after": log["end"]}).json()
    assert (rest["lines"], rest["ended"]) == ([], True)
