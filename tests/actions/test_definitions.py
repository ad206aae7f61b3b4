import pytest

from scheduling.actions import Actor, Denied
from scheduling.actions.jobs import assign, delete_jobs
from scheduling.actions.new_job import new_job
from scheduling.actions.operations import copy_operation, delete_operation, save_operation
from scheduling.actions.projects import delete_project, save_project
from scheduling.actions.schedules import delete_schedule, save_schedule
from scheduling.actions.starting import run_job
from scheduling.models import AuditEntry, Job, Operation, Project, Run, Schedule, User
from scheduling.shapes import Invalid
from scheduling.specs import NewJobSpec, OperationSpec, ProjectSpec
from tests.support.factories import (
    ADMIN,
    make_job,
    make_operation,
    make_project,
    make_schedule,
    schedule_spec,
)
from tests.support.history import next_time

pytestmark = pytest.mark.usefixtures("db", "clock")

HOURLY = [{"kind": "interval", "every": "1h", "begin": "after_interval"}]


def counts():
    return [kind.objects.count() for kind in (Project, Operation, Schedule, Job)]


def job_in_one_go(**fields):
    data = {"name": "ping", "project": "ops", "command": "true", "triggers": HOURLY}
    return new_job(NewJobSpec.parse(data | fields), by=ADMIN)


@pytest.mark.parametrize("facts", [{}, {"is_superuser": True, "is_active": False}])
def test_only_an_active_administrator_may_act(facts):
    by = Actor(User.objects.create(username="bo", **facts), via="page")
    with pytest.raises(Denied):
        save_project(ProjectSpec(name="mine"), by=by)
    assert not Project.objects.exists()


def test_a_change_makes_one_revision_and_one_audit_entry_and_a_repeat_makes_none():
    operation = make_operation()
    spec = OperationSpec.parse(operation.spec.dump() | {"timeout": "1h"})
    for _ in range(2):
        save_operation(operation.project, spec, by=ADMIN, operation=operation)
    entry = AuditEntry.objects.get(action="changed")
    assert (entry.before, entry.after) == (operation.definition, spec.to_json())
    assert operation.deployments.get().revision.number == operation.revisions.count() == 2


def test_a_name_is_taken_within_its_project_and_until_it_is_deleted():
    first = make_operation()
    with pytest.raises(Invalid, match=r"^name: Another operation has this name"):
        make_operation()
    make_operation(project=make_project("other"))
    delete_operation(first, by=ADMIN)
    assert make_operation().pk != first.pk


def test_what_was_deleted_meanwhile_cannot_be_saved():
    schedule = make_schedule()
    delete_schedule(schedule, by=ADMIN)
    with pytest.raises(Invalid, match="has been deleted"):
        save_schedule(schedule.project, schedule_spec(), by=ADMIN, schedule=schedule)


def test_copies_get_free_names_and_no_jobs():
    operation = make_job().operation
    names = [copy_operation(operation, by=ADMIN).name for _ in range(2)]
    assert (names, Job.objects.count()) == (["job copy", "job copy 2"], 1)


def test_assigning_passes_over_pairs_that_are_already_a_job():
    job, other = make_job(), make_operation()
    pairs = [(job.operation, job.schedule), (other, job.schedule), (other, job.schedule)]
    assert [each.name for each in assign(job.project, pairs, by=ADMIN)] == ["load (job)"]


@pytest.mark.parametrize(
    ("delete", "left"),
    [
        (lambda job: delete_jobs([job.pk], by=ADMIN), [1, 1, 1, 0]),
        (lambda job: delete_schedule(job.schedule, by=ADMIN), [1, 1, 0, 0]),
        (lambda job: delete_operation(job.operation, by=ADMIN), [1, 0, 1, 0]),
        (lambda job: delete_project(job.project, by=ADMIN), [0, 0, 0, 0]),
    ],
)
def test_deleting_takes_the_job_cancels_what_waits_and_keeps_history(delete, left):
    job = make_job()
    run_job(job, by=ADMIN)
    delete(job)
    run = Run.objects.get()
    assert (counts(), run.state, run.job.next_due_at) == (left, "cancelled", None)


def test_a_new_job_brings_its_project_operation_and_schedule():
    job = job_in_one_go(starting_deadline="10m")
    assert (counts(), next_time(job)) == ([1, 1, 1, 1], "09:30")
    assert job.spec.dump()["starting_deadline"] == "10m"


def test_a_refused_new_job_leaves_nothing_behind():
    with pytest.raises(Invalid, match=r"^triggers\.0\.at: This time has already passed"):
        job_in_one_go(triggers=[{"kind": "once", "at": "2020-01-01T00:00"}])
    assert (counts(), AuditEntry.objects.count()) == ([0, 0, 0, 0], 0)


def test_an_interval_begins_with_its_first_job_and_keeps_its_rhythm(clock):
    schedule = make_schedule(triggers=HOURLY)
    clock.set("08:40")
    first = make_job("first", schedule=schedule)
    clock.set("08:50")
    second = make_job("second", schedule=schedule)
    spec = schedule_spec("renamed", triggers=HOURLY)
    save_schedule(schedule.project, spec, by=ADMIN, schedule=schedule)
    assert next_time(first) == next_time(second) == "09:40"
