import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scheduling.actions.change import changing
from scheduling.actions.jobs import delete_jobs, put_jobs
from scheduling.actions.operations import put_operations
from scheduling.models import AuditEntry, Environment, Job, Operation, Plan
from scheduling.shapes import Invalid
from scheduling.specs import JobSpec, OperationSpec
from tests.deployment.support import (
    edit_job,
    go_back,
    make_environment,
    pinned,
    release,
    retime,
    revise,
    waiting,
)
from tests.support.factories import ADMIN, make_job, make_operation, make_schedule, tick
from tests.support.history import history, latest_run, next_time


def test_a_deployment_never_fires_a_past_time(production, clock):
    job = make_job(environment="production")
    clock.set("11:00:30")
    release(production)
    tick()
    assert (history(), next_time(job)) == ([], "12:00")


def test_a_time_that_has_come_runs_the_revision_that_was_in_force(job, production, clock):
    revise(job.operation)
    clock.set("09:00:05")
    release(production)
    tick()
    assert (history(), latest_run().revision.number) == (["09:00 waiting"], 1)


def test_chosen_operations_go_with_their_jobs_and_nothing_else_does(job, production):
    other = make_job("other", schedule=job.schedule, environment="production")
    staging = make_environment("staging")
    staged = make_job("staged", operation=other.operation, environment="staging")
    retime(job.schedule, "45 * * * *")
    revise(job.operation)
    release(production, operation_ids=[other.operation_id])
    assert (pinned(production), pinned(staging)) == ({"load": 1, "other": 1}, {})
    assert [next_time(each) for each in (job, other, staged)] == ["09:00", "08:45", None]


@pytest.mark.parametrize(
    "edit",
    [
        lambda job: revise(job.operation, "echo unseen"),
        lambda job: retime(job.schedule, "5 * * * *"),
        lambda job: edit_job(job, arguments=["unseen"]),
        lambda job: make_job("unseen", operation=job.operation, environment="production"),
    ],
)
def test_changes_that_the_person_has_not_seen_are_refused(job, production, edit):
    revise(job.operation)
    seen = waiting(production).fingerprint
    edit(job)
    with pytest.raises(Invalid, match="no longer those that you saw"):
        release(production, seen=seen)
    assert pinned(production) == {"load": 1}
    assert release(production, seen=waiting(production).fingerprint).number == 2


def test_promoting_takes_the_revisions_that_the_source_runs(job, production):
    staging = make_environment("staging")
    revise(job.operation)
    release(staging)
    revise(job.operation, "echo untested")
    untested = make_job("untested", environment="production")
    assert release(production, source=staging).summary == "Promoted 1 operation from staging"
    assert (pinned(production), next_time(untested)) == ({"load": 2}, None)
    with pytest.raises(Invalid, match="“untested” is not deployed in staging"):
        release(production, source=staging, operation_ids=[untested.operation_id])


def test_rolling_back_restores_revisions_and_plans_and_keeps_what_is_saved(job, production, clock):
    revise(job.operation)
    retime(job.schedule, "45 * * * *")
    edit_job(job, arguments=["--full"])
    added = make_job("added", "0 12 * * *", environment="production")
    release(production)
    clock.set("09:00:30")
    go_back(production)
    tick()
    assert (pinned(production), next_time(job), next_time(added)) == ({"load": 1}, "10:00", None)
    assert (job.plan.request, added.plan, history()) == ("{}", None, ["08:45 waiting"])
    assert waiting(production).describe() == "2 operations and 2 jobs"


def test_each_rollback_goes_further_back_and_any_release_can_be_named(job, production):
    for command in ("echo 2", "echo 3"):
        revise(job.operation, command)
        release(production)
    assert [go_back(production) and pinned(production)["load"] for _ in range(2)] == [2, 1]
    with pytest.raises(Invalid, match="no earlier release in production"):
        go_back(production)
    assert (go_back(production, number=3).number, pinned(production)) == (6, {"load": 3})


def test_rolling_back_does_not_bring_back_a_deleted_job(job, production):
    revise(job.operation)
    release(production)
    delete_jobs([job.pk], by=ADMIN)
    go_back(production)
    assert (pinned(production), next_time(job)) == ({"load": 1}, None)


def test_a_release_is_audited_and_an_empty_one_is_not_made(job, production):
    assert release(production) is None
    entry = AuditEntry.objects.latest("pk")
    assert (entry.action, entry.target_name) == ("deployed", "release 1 in production")
    assert (entry.project, entry.actor) == (job.project, ADMIN.name)
    assert json.loads(entry.after)["plans"] == {"load": job.plan_id}


def test_an_environment_that_deploys_on_save_takes_no_release(job, production):
    with pytest.raises(Invalid, match="default deploys on save"):
        release(Environment.objects.get(name="default"), source=production)


def test_deploying_brings_back_a_job_that_was_set_aside(job, production, clock):
    Plan.objects.update(timing_json="{}")
    clock.set("09:00")
    tick()
    assert Job.objects.get().problem
    release(production)
    assert (next_time(job), job.problem) == ("10:00", "")


def test_a_promotion_that_would_leave_a_required_setting_empty_is_refused(job, production):
    staging = make_environment("staging")
    delete_jobs([job.pk], by=ADMIN)
    revise(job.operation, settings={"SOURCE": {"required": True}})
    release(staging)
    revise(job.operation)
    make_job("new", operation=job.operation, environment="production")
    with pytest.raises(Invalid, match=r"“new” could not start in production.*SOURCE"):
        release(production, source=staging)
    assert (pinned(production), production.releases.count()) == ({"load": 1}, 1)


def test_a_parent_is_not_deployed_without_its_child(production):
    make_operation("child")
    parent = make_operation(
        "parent", steps=[{"name": "c", "kind": "operation", "operation": "child"}]
    )
    make_job(operation=parent, environment="production")
    with pytest.raises(Invalid, match="child"):
        release(production, operation_ids=[parent.pk])
    assert release(production).number == 1


def test_a_promotion_that_would_break_the_promoted_revisions_spacing_is_refused(job, production):
    staging = make_environment("staging")
    revise(job.operation, spacing={"at_least": "30m"})
    release(staging)
    revise(job.operation)
    make_job("close", "5 * * * *", operation=job.operation, environment="production")
    with pytest.raises(Invalid, match="break the spacing of “load” in production"):
        release(production, source=staging)


def test_five_hundred_jobs_take_as_many_queries_as_five(job, production):
    schedule = make_schedule("shared")

    def counts(size):
        names = [f"{size}-{number}" for number in range(size)]
        steps = [{"name": "run", "kind": "command", "command": "true"}]
        links = {"schedule": "shared", "environment": "production"}
        operations = [OperationSpec.parse({"name": name, "steps": steps}) for name in names]
        jobs = [JobSpec.parse({"name": name, "operation": name, **links}) for name in names]
        with changing(ADMIN) as change:
            put_operations(change, [(Operation(project=job.project), o) for o in operations])
            put_jobs(change, schedule.project, [(Job(project=job.project), j) for j in jobs])
        found = []
        for action in (release, go_back, release):
            with CaptureQueriesContext(connection) as queries:
                action(production)
            found.append(len(queries))
        return found

    assert counts(5) == counts(500)
    assert Job.objects.filter(next_due_at__isnull=False).count() == 506
