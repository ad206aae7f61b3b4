from urllib.parse import quote

import pytest

from scheduling.actions.environments import save_environment
from scheduling.actions.jobs import save_job
from scheduling.actions.releases import deploy, roll_back
from scheduling.actions.schedules import save_schedule
from scheduling.actions.toggles import switch_off
from scheduling.models import Organisation, Pause
from scheduling.specs import JobSpec
from scheduling.specs.environment import EnvironmentSpec
from tests.pauses.support import at, make_window
from tests.support.factories import (
    ADMIN,
    make_job,
    make_jobs,
    make_operation,
    make_schedule,
    schedule_spec,
)
from tests.support.history import history, latest_run

pytestmark = pytest.mark.usefixtures("agent")


def naming(time):
    return f"?at={quote(at(time).isoformat())}"


def test_a_pause_lists_what_it_affects_and_then_shows_who_why_and_until_when(visitor):
    job = make_job("hourly")
    make_job("nightly", cron="0 23 * * *")
    url = f"/pauses/new/project/{job.project_id}/"
    typed = {"reason": "<b>audit</b>", "until": "2030-03-04T10:30"}
    preview = visitor.preview(url, typed).text
    assert all(part in preview for part in ("skips times of 1 job", "09:00", "10:00"))
    assert "nightly" not in preview
    visitor.save(url, typed)
    text = visitor.open(f"/jobs/{job.pk}/").text
    assert all(part in text for part in ("By ada", "10:30", "<b>audit</b>"))


def test_the_preview_leaves_out_a_job_whose_times_are_skipped_anyway(visitor):
    off, back = make_job("off"), make_job("back")
    switch_off(off.schedule, by=ADMIN)
    switch_off(back, by=ADMIN, until=at("09:30"))
    frozen = visitor.preview("/pauses/new/everything/0/").text_of("effects")
    assert ("holds times of 1 job" in frozen, "back" in frozen) == (True, True)
    assert "1 job" in visitor.preview(f"/pauses/new/schedule/{off.schedule_id}/").text


def test_an_end_in_the_past_is_refused(visitor):
    page = visitor.refused("/pauses/new/everything/0/", {"until": "2030-03-04T08:00"})
    assert "already passed" in page.text


def test_what_was_skipped_follows_the_plans_then_and_runs_at_its_own_time(visitor, clock):
    job = make_job()
    switch_off(job, by=ADMIN, until=at("11:00"))
    clock.set("09:30")
    save_schedule(job.project, schedule_spec("job", "15 * * * *"), by=ADMIN, schedule=job.schedule)
    clock.set("11:05")
    url = f"/pauses/{Pause.objects.get().pk}/"
    text = visitor.open(url).text
    assert (text.count("Run now"), "09:00" in text, "10:15" in text) == (2, True, True)
    visitor.press(f"/jobs/{job.pk}/times/run/{naming('10:15')}")
    assert history() == ["10:15 waiting"]
    assert f"Run #{latest_run().pk}" in visitor.open(url).text


def test_a_time_at_which_the_job_was_not_deployed_was_not_skipped(visitor, clock):
    spec = EnvironmentSpec.parse({"name": "production", "deploy": "manual"})
    production = save_environment(spec, by=ADMIN)
    project = make_job("other", environment="production").project
    deploy(project, production, by=ADMIN)
    job = make_job(environment="production")
    deploy(project, production, by=ADMIN)
    switch_off(job, by=ADMIN)
    clock.set("09:30")
    roll_back(project, production, by=ADMIN)
    clock.set("10:30")
    deploy(project, production, by=ADMIN)
    clock.set("11:05")
    text = visitor.open(f"/pauses/{Pause.objects.get().pk}/").text
    assert ("09:00" in text, "10:00" in text, "11:00" in text) == (True, False, True)


def test_a_freeze_has_a_banner_and_is_named_before_run_now(visitor):
    job = make_job()
    switch_off(Organisation.get(), by=ADMIN, reason="year end")
    assert "Everything is frozen" in visitor.open("/projects/").text
    question = visitor.press(f"/jobs/{job.pk}/run/")
    assert "Paused: everything was frozen" in question
    visitor.confirm(f"/pauses/{Pause.objects.get().pk}/end/")
    assert "Everything is frozen" not in visitor.open("/projects/").text
    assert "year end" in visitor.open(f"/pauses/{Pause.objects.get().pk}/").text


def test_a_window_is_planned_edited_and_deleted(visitor, clock):
    url = f"/pauses/new/job/{make_job().pk}/window/"
    assert "holds times of 1 job" in visitor.preview(url).text
    assert "Planned" in visitor.save(url, {"name": "patching"}).text
    visitor.save(f"/pauses/{Pause.objects.get().pk}/edit/", {"duration": "3h"})
    window = Pause.objects.windows(clock.now).get()
    assert window.ends_at == at("2030-03-06 01:00")
    visitor.confirm(f"/pauses/{window.pk}/delete/")
    assert "Nothing is paused" in visitor.open("/pauses/").text


def test_next_times_reflect_a_skip_and_a_move(visitor):
    job = make_job()
    visitor.press(f"/jobs/{job.pk}/times/skip/{naming('09:00')}")
    visitor.save(f"/jobs/{job.pk}/times/move/{naming('10:00')}", {"to": "2030-03-04T10:20"})
    for url in ("/jobs/", f"/jobs/{job.pk}/", "/schedules/"):
        text = visitor.open(url).text
        assert ("10:20" in text, "09:00" in text) == (True, False)


def test_a_backfill_is_previewed_and_started(visitor):
    url = f"/jobs/{make_job(cron='0 6 * * *').pk}/backfill/"
    assert "It makes 2 runs" in visitor.open(url).text
    assert "It makes 3 runs" in visitor.preview(url, {"from": "2030-03-02"}).text
    visitor.save(url, {"from": "2030-03-02"})
    assert history("%d") == ["02 waiting", "03 waiting", "04 waiting"]


@pytest.mark.parametrize(
    "url", ["/pauses/new/calendar/1/", "/pauses/new/everything/7/", "/jobs/{}/times/move/?at=soon"]
)
def test_an_address_that_names_nothing_is_not_found(visitor, url):
    assert visitor.client.get(url.format(make_job().pk)).status_code == 404


def test_the_pages_take_as_many_queries_for_many_jobs_as_for_few(visitor, clock):
    schedule = make_schedule()
    window = make_window(schedule.project, cron="0 8 * * *", duration="12h")
    urls = ("/pauses/", f"/pauses/{window.pk}/", f"/pauses/new/project/{schedule.project_id}/")

    def counts(jobs):
        for job in make_jobs(jobs, schedule, f"of {jobs}")[:10]:
            switch_off(job, by=ADMIN)
        clock.advance("2h")
        return [len(visitor.queries(url)) for url in urls]

    assert counts(2) == counts(60)


def test_the_pause_of_a_deleted_job_leaves_the_list(visitor):
    job = make_job()
    switch_off(job, by=ADMIN)
    visitor.confirm(f"/jobs/{job.pk}/delete/")
    assert "Nothing is paused" in visitor.open("/pauses/").text


def test_a_job_without_a_schedule_has_no_times_to_move_or_backfill(visitor):
    leader, operation = make_job(), make_operation("report")
    body = {"name": "report", "operation": operation.name, "after": {"operations": ["job"]}}
    job = save_job(leader.project, JobSpec.parse(body), by=ADMIN)
    assert "no time that is known ahead" in visitor.open(f"/jobs/{job.pk}/times/").text
    assert (
        "left to run" in visitor.refused(f"/jobs/{job.pk}/backfill/", {"from": "2030-03-01"}).text
    )
    assert "No planned time" in visitor.open(f"/pauses/new/job/{job.pk}/").text
