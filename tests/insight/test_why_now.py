import pytest

from scheduling import clock, why
from scheduling.actions.toggles import switch_off
from scheduling.models import Job, Plan, Role
from tests.access.support import member, visiting
from tests.api.support import Api
from tests.deployment.support import make_environment, release, revise
from tests.groups.support import Member, make_group
from tests.insight.support import job_on_business_days
from tests.queues.support import ask
from tests.support.factories import ADMIN, make_job, make_process, make_project, make_schedule, tick


@pytest.fixture
def service(agent):
    make_process("scheduler")


def lines(job):
    return {finding.code: finding for finding in why.checklist(job, clock.now())}


def problems(job):
    failed = [finding for finding in lines(job).values() if finding.status == "problem"]
    assert all(finding.fix for finding in failed)
    return [finding.code for finding in failed]


def test_a_sound_job_passes_every_line(service):
    job = make_job()
    assert {finding.status for finding in lines(job).values()} == {"ok"}
    assert "UTC, which is the schedule's zone" in lines(job)["zone"].text


def test_a_missing_scheduler_and_agent_are_both_told(clock):
    job = make_job()
    assert problems(job) == ["no_scheduler", "no_agent"]
    clock.set("09:05")
    assert problems(job) == ["overdue", "no_scheduler", "no_agent"]


def test_only_an_agent_that_may_take_it_counts(service):
    make_group()
    first, _ = Member("first"), Member("second")
    pinned, free = make_job(agent="first"), make_job("free", agent_group="etl")
    first.stop()
    assert (problems(pinned), problems(free)) == (["no_agent"], [])


def test_each_pause_has_a_line(service):
    job = make_job()
    switch_off(job, by=ADMIN, reason="Vendor outage")
    switch_off(job.environment, by=ADMIN)
    wide, own = (each.text for each in why.checklist(job, clock.now()) if each.code == "paused")
    assert wide.startswith(f"The environment was switched off by {ADMIN.name}")
    assert "Vendor outage" in own


def test_deployment_is_checked(service):
    production = make_environment()
    job = make_job(environment="production")
    assert problems(job) == ["not_deployed"]
    release(production)
    revise(job.operation)
    assert (problems(job), lines(job)["undeployed_changes"].status) == ([], "note")


def test_dates_and_holidays_are_checked(service, clock):
    assert problems(make_job(schedule=make_schedule(start_date="2030-04-01"))) == ["before_start"]
    clock.set("2030-07-04 15:00")
    assert problems(job_on_business_days()) == ["holiday"]


def test_a_waiting_run_says_what_it_is_behind(service, clock):
    job, ahead = make_job(queue="db"), ask("other", queue="db")
    tick()
    clock.set("09:00")
    tick()
    assert problems(job) == ["waiting"]
    assert f"in the queue “db”, behind run {ahead}" in lines(job)["waiting"].text


def test_a_plan_that_cannot_be_read_is_a_line_and_not_a_crash(service, visitor):
    job = make_job()
    Plan.objects.update(timing_json="{")
    assert problems(job) == ["unreadable"]
    for url in (f"/jobs/{job.pk}/why/?day=2030-03-05", "/timeline/", "/forecast/"):
        assert visitor.client.get(url).status_code == 200


def test_the_command_answers_for_now_and_for_a_time(service, rota):
    switch_off(job_on_business_days(), by=ADMIN)
    now = rota("why", "warehouse", "--job", "close")
    assert (now.code, now.out.splitlines()[0]) == (0, "“close”, now. In the way: Paused.")
    assert "Fix: End the pause." in now.out
    then = rota("why", "warehouse", "--job", "close", "--at", "2030-07-04T18:00")
    assert "Holiday: Independence Day" in then.out
    assert rota("why", "warehouse", "--job", "clos").code == 2


@pytest.mark.parametrize("text", ["soon", "2030-02-30", "9999-12-31", "0001-01-01T00:00Z", "\0"])
def test_a_bad_time_is_refused_in_words(rota, visitor, text):
    job = make_job()
    refused = rota("why", "warehouse", "--job", "job", "--at", text)
    assert (refused.code, "neither a day" in refused.err) == (2, True)
    assert "neither a day" in visitor.client.get(f"/jobs/{job.pk}/why/", {"at": text}).text


def test_the_page_offers_a_fix_only_to_those_who_can_use_it(visitor):
    job = make_job(schedule=make_schedule(start_date="2030-04-01"))
    url, viewer = f"/jobs/{job.pk}/why/", visiting(member(Role.VIEWER)).client
    assert "Edit the schedule" in visitor.open(url).text
    assert "Edit the schedule" not in viewer.get(url).text
    hidden = make_job(project=make_project("hidden"))
    assert viewer.get(f"/jobs/{hidden.pk}/why/").status_code == 404


def test_the_page_makes_no_query_for_each_run(agent, clock, visitor):
    job = make_job()
    counts = []
    for hours in ((9,), (10, 11, 12, 13)):
        for hour in hours:
            clock.set(f"{hour:02}:00")
            agent.work()
        counts.append(len(visitor.queries(f"/jobs/{job.pk}/why/?day=2030-03-04")))
    assert (counts[0], Job.objects.get().runs.count()) == (counts[1], 5)


def test_the_api_gives_the_same_answers(service):
    job, api = job_on_business_days(), Api(member(Role.VIEWER).user)
    assert [each["code"] for each in api(f"GET /jobs/{job.pk}/why")["findings"]] == list(lines(job))
    then = api(f"GET /jobs/{job.pk}/why?at=2030-07-04")
    assert (then["timezone"], then["findings"][0]["code"]) == ("America/New_York", "holiday")
    assert api.status(f"GET /jobs/{job.pk}/why?at=soon") == 422
