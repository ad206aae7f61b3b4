import pytest

from console.pages.today import FEW
from scheduling.actions.environments import save_environment
from scheduling.actions.jobs import delete_jobs
from scheduling.actions.operations import save_operation
from scheduling.actions.releases import deploy, roll_back
from scheduling.actions.schedules import save_schedule
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.engine.notice import notice
from scheduling.models import AuditEntry, Role, Trouble
from scheduling.specs import OperationSpec
from scheduling.specs.environment import EnvironmentSpec
from tests.access.support import member, visiting
from tests.support.factories import ADMIN, make_job, make_project, schedule_spec, tick
from tests.today.support import run_slowly

YEARLY = "0 0 1 1 *"


@pytest.fixture
def end(agent, clock):
    def end(job, state="failed", reason="The disk is full."):
        clock.advance("1s")
        run_job(job, by=ADMIN)
        agent.work(state, reason=reason if state == "failed" else "")
        notice(clock.now)

    return end


def shown(visitor, part, url="/"):
    element = visitor.open(url).find(part)
    return element.text if element else ""


def button(visitor, part, label):
    buttons = visitor.open("/").find(part).all("button")
    return next((each.attributes["hx-post"] for each in buttons if each.text == label), None)


def test_an_empty_console_leads_to_new_job_only_those_who_may_make_one(visitor):
    [link] = visitor.open("/").find("welcome").all("a")
    assert (link.text, link.attributes["href"]) == ("New job", "/jobs/new/")
    assert "Ask an administrator" in shown(visiting(member(Role.VIEWER)), "welcome")


def test_a_failure_outlasts_other_successes_and_leaves_when_its_job_recovers(visitor, end):
    broken, sound = make_job("broken", YEARLY), make_job("sound", YEARLY)
    end(broken)
    end(broken)
    for _ in range(FEW + 1):
        end(sound, "succeeded")
    failing = shown(visitor, "failing")
    assert all(text in failing for text in ("broken", "2 times in a row", "The disk is full."))
    assert "sound" not in failing
    end(broken, "succeeded")
    assert "Nothing needs attention" in shown(visitor, "attention")


def test_a_deleted_jobs_failure_is_not_shown(visitor, end):
    make_job("other", YEARLY)
    end(job := make_job("broken", YEARLY))
    delete_jobs([job.pk], by=ADMIN)
    assert shown(visitor, "failing") == ""


def test_an_operator_acknowledges_a_failure_until_the_next_one(end):
    end(job := make_job("broken", YEARLY))
    operator, viewer = visiting(member(Role.OPERATOR)), visiting(member(Role.VIEWER))
    url = button(operator, "failing", "Acknowledge")
    assert button(viewer, "failing", "Acknowledge") is None
    assert viewer.client.post(url).status_code == 403

    operator.press(url)
    assert shown(viewer, "failing") == ""
    assert "Acknowledged by operator" in shown(viewer, "acknowledged")
    entry = AuditEntry.objects.get(action="acknowledged")
    assert (entry.actor, entry.job_id, entry.target_name) == ("operator", job.pk, "broken failed")

    end(job)
    assert "broken" in shown(viewer, "failing")
    assert "has changed since" in operator.press(url)
    operator.press(button(operator, "failing", "Acknowledge"))
    operator.press(button(operator, "acknowledged", "Bring back"))
    assert "broken" in shown(viewer, "failing")


def test_acknowledge_all_keeps_to_the_projects_that_one_operates(end):
    other = make_project("finance")
    for job in (make_job("a", YEARLY), make_job("b", YEARLY), make_job("c", YEARLY, project=other)):
        end(job)
    member(Role.VIEWER, other, "olga")
    olga = visiting(member(Role.OPERATOR, name="olga"))
    url = button(olga, "failing", "Acknowledge all")
    assert "Acknowledge 2 failures?" in olga.press(url)
    assert "Acknowledged 2 failures" in olga.confirm(url)
    assert Trouble.objects.get(acknowledged_by="").job.name == "c"


def test_a_run_is_stuck_at_several_times_its_usual_duration(visitor, agent, clock):
    job = make_job("slow", YEARLY)
    run_slowly(job, agent, clock, "10m")
    run_job(job, by=ADMIN)
    tick()
    agent.claim()
    clock.advance("10m")
    assert "usually 10m" in shown(visitor, "running")
    clock.advance("19m")
    assert shown(visitor, "stuck") == ""
    clock.advance("2m")
    assert "slow" in shown(visitor, "stuck")


def test_a_waiting_run_is_late_unless_a_pause_holds_it(visitor, agent, clock):
    make_job("waits")
    switch_off(make_job("held"), by=ADMIN, hold=True)
    clock.set("09:00")
    tick()
    clock.advance("4m")
    assert shown(visitor, "late") == ""
    clock.advance("2m")
    assert "waits" in shown(visitor, "late")
    assert "held" not in shown(visitor, "late")


def test_missed_times_are_shown_without_any_rule(visitor, agent, clock):
    make_job("hourly", missed="none")
    clock.advance("3h")
    tick()
    notice(clock.now)
    assert "It missed a due time" in shown(visitor, "troubled")


def test_a_pause_without_an_end_is_forgotten_after_a_week(visitor, clock):
    jobs = {name: make_job(name, YEARLY) for name in ("endless", "bounded", "deleted")}
    for name, job in jobs.items():
        switch_off(job, by=ADMIN, until=clock.now.replace(month=9) if name == "bounded" else None)
    delete_jobs([jobs["deleted"].pk], by=ADMIN)
    clock.advance("6d")
    assert shown(visitor, "forgotten") == ""
    clock.advance("1d")
    assert shown(visitor, "forgotten").startswith("Paused for over a week 1 The job “endless”")
    visitor.confirm(button(visitor, "forgotten", "End now"))
    assert shown(visitor, "forgotten") == ""


def test_changes_to_a_job_its_operation_or_its_times_are_undeployed(visitor, clock):
    spec = EnvironmentSpec.parse({"name": "production", "deploy": "manual"})
    production = save_environment(spec, by=ADMIN)
    job = make_job("job", environment="production")

    def is_reported():
        text = shown(visitor, "undeployed")
        if text:
            deploy(job.project, production, by=ADMIN)
        clock.advance("1s")
        return "Changes to 1 job" in text

    assert is_reported()
    assert not is_reported()
    save_schedule(
        job.project, schedule_spec("job", description="x"), by=ADMIN, schedule=job.schedule
    )
    assert not is_reported()
    save_schedule(job.project, schedule_spec("job", YEARLY), by=ADMIN, schedule=job.schedule)
    assert is_reported()
    roll_back(job.project, production, by=ADMIN)
    assert is_reported()
    assert not is_reported()
    steps = [{"name": "run", "kind": "command", "command": "true"}]
    revised = OperationSpec.parse({"name": "job", "steps": steps})
    save_operation(job.project, revised, by=ADMIN, operation=job.operation)
    assert is_reported()
    assert not is_reported()


def test_a_silent_agent_is_shown_to_administrators(visitor, agent, clock):
    make_job("job", YEARLY)
    assert shown(visitor, "silent") == ""
    agent.go_silent()
    clock.advance("2m")
    assert "Silent for" in shown(visitor, "silent")
    assert shown(visiting(member(Role.OWNER)), "silent") == ""


def test_next_is_soonest_first_without_the_times_that_a_toggle_covers(visitor, clock):
    later, sooner = make_job("later", "0 12 * * *"), make_job("sooner", "0 10 * * *")
    switch_off(make_job("off").operation, by=ADMIN)
    switch_off(later, by=ADMIN, until=clock.now.replace(hour=11))
    rows = visitor.open("/").find("coming").all("li")
    assert [row.attributes["id"] for row in rows] == [f"coming-{sooner.pk}", f"coming-{later.pk}"]


def test_today_keeps_to_the_viewers_projects_in_the_same_queries_at_any_size(end, agent, clock):
    viewer, counts = visiting(member(Role.VIEWER)), []
    for names in ("a", "bcdefg"):
        for name in names:
            for project in (make_project(), make_project("secret")):
                job = make_job(f"{project}-{name}", YEARLY, project=project)
                end(job, "succeeded")
                end(job)
                switch_off(make_job(f"{job} off", YEARLY, project=project), by=ADMIN)
        for trouble in Trouble.objects.all():
            run_job(trouble.job, by=ADMIN)
            run_job(trouble.job, by=ADMIN)
        tick()
        agent.claim()
        clock.advance("8d")
        page = viewer.open("/")
        assert all(page.find(part) for part in ("failing", "stuck", "late", "forgotten"))
        assert "secret" not in page.text
        counts.append(len(viewer.queries("/")))
        agent.finish("cancelled")
        agent.work("cancelled")
    assert counts[0] == counts[1]
    assert "Show more of the 7" in shown(viewer, "failing")
    assert shown(viewer, "failing", "/?more=failing").count("The disk is full.") == 7
