import pytest

from scheduling.actions import Actor, Denied
from scheduling.actions.environments import delete_environment, save_environment
from scheduling.actions.jobs import delete_jobs
from scheduling.actions.releases import deploy, roll_back
from scheduling.actions.starting import run_job, run_operation
from scheduling.models import AuditEntry, Environment, User, ValueKind
from scheduling.shapes import Invalid
from tests.deployment.support import go_back, make_environment, pinned, release, retime, revise
from tests.support.factories import ADMIN, make_job, make_operation, make_project
from tests.support.history import history, latest_run, next_time
from tests.values.support import store


def test_an_operation_with_no_job_runs_in_a_new_environment_that_deploys_on_save(agent):
    operation = make_operation()
    run_operation(operation, by=ADMIN, environment=make_environment("test", "on_save"))
    agent.work()
    assert history(environment__name="test") == ["08:30 succeeded"]


def test_switching_to_on_save_deploys_what_waits_in_every_project(job, production):
    revise(job.operation)
    retime(job.schedule, "45 * * * *")
    other = make_job("other", project=make_project("shop"), environment="production")
    staged = make_job("staged", environment=make_environment("staging").name)
    make_environment("production", "on_save", production)
    assert pinned(production) == {"load": 2, "other": 1, "staged": 1}
    assert [next_time(each) for each in (job, other, staged)] == ["08:45", "09:00", None]


def test_what_ran_before_switching_to_by_hand_can_be_returned_to(db, clock):
    test = make_environment("test", "on_save")
    job = make_job("load", environment="test")
    make_environment("test", "manual", test)
    revise(job.operation)
    assert (release(test).number, pinned(test)) == (2, {"load": 2})
    go_back(test)
    assert (pinned(test), next_time(job)) == ({"load": 1}, "09:00")


def test_renaming_keeps_jobs_and_is_audited(job, production):
    make_environment("live", environment=production)
    job.refresh_from_db()
    assert (job.spec.environment, next_time(job)) == ("live", "09:00")
    entry = AuditEntry.objects.latest("pk")
    assert (entry.action, entry.target_kind, entry.target_name) == (
        "changed",
        "environment",
        "live",
    )
    with pytest.raises(Invalid, match="Another environment has this name"):
        make_environment("live")


def test_the_default_environment_stays_as_it_is(db):
    default = Environment.objects.get()
    with pytest.raises(Invalid, match="cannot be renamed"):
        make_environment("main", "on_save", default)
    with pytest.raises(Invalid, match="always deploys on save"):
        make_environment("default", "manual", default)
    with pytest.raises(Invalid, match="cannot be deleted"):
        delete_environment(default, by=ADMIN)


def test_an_environment_is_deleted_once_unused_and_leaves_its_history(job, production, agent):
    with pytest.raises(Invalid, match="the job “load” of “warehouse” runs in it"):
        delete_environment(production, by=ADMIN)
    run_job(job, by=ADMIN)
    agent.work()
    delete_jobs([job.pk], by=ADMIN)
    run = run_operation(job.operation, by=ADMIN, environment=production)
    with pytest.raises(Invalid, match=f"run {run.pk} has not ended"):
        delete_environment(production, by=ADMIN)
    agent.work()
    delete_environment(production, by=ADMIN)
    assert latest_run().environment.name == "production"
    assert pinned(make_environment("production")) == {}


def test_an_environment_that_has_values_is_in_use(production):
    store(ValueKind.VARIABLE, "REGION", "eu", "production")
    with pytest.raises(Invalid, match="has the variable “REGION”"):
        delete_environment(production, by=ADMIN)


def test_only_administrators_change_environments_and_deploy(job, production):
    by = Actor(User.objects.create_user("bob"), via="page")
    for attempt in (
        lambda: save_environment(production.spec, by=by, environment=production),
        lambda: delete_environment(production, by=by),
        lambda: deploy(job.project, production, by=by),
        lambda: roll_back(job.project, production, by=by),
    ):
        with pytest.raises(Denied):
            attempt()
