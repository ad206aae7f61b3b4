from dataclasses import replace

import pytest
from django.contrib.auth.models import Group

from scheduling.actions import Actor, Denied
from scheduling.actions.actor import Unseen
from scheduling.actions.calendars import save_calendar
from scheduling.actions.environments import save_environment
from scheduling.actions.groups import save_group
from scheduling.actions.jobs import delete_jobs, save_job
from scheduling.actions.members import restrict, set_role, set_trust
from scheduling.actions.operations import delete_operation, save_operation
from scheduling.actions.projects import save_project
from scheduling.actions.releases import deploy, roll_back
from scheduling.actions.starting import run_job
from scheduling.actions.toggles import switch_off
from scheduling.actions.values import delete_value, save_value
from scheduling.files.apply import apply
from scheduling.files.project_file import ProjectFile
from scheduling.models import Environment, Job, Operation, Organisation, Role, Run, User
from scheduling.shapes import Invalid
from scheduling.specs import CalendarSpec, JobSpec, OperationSpec, ProjectSpec
from scheduling.specs.environment import EnvironmentSpec
from scheduling.specs.groups import GroupSpec
from scheduling.specs.people import RestrictionsSpec
from scheduling.specs.stored_values import SecretSpec, VariableSpec
from tests.access.support import editor, member
from tests.support.factories import (
    ADMIN,
    make_job,
    make_operation,
    make_project,
    make_schedule,
    tick,
)

STEPS = [{"name": "run", "kind": "command", "command": "true"}]


def write(by, name="new", **fields):
    spec = OperationSpec.parse({"name": name, "steps": STEPS, **fields})
    return save_operation(make_project(), spec, by=by)


def applied(data, by):
    return apply(ProjectFile.parse(data), by=by)


@pytest.fixture
def production():
    return save_environment(EnvironmentSpec(name="production", deploy="manual"), by=ADMIN)


def keep(environment, deed, **people):
    restrict(environment, RestrictionsSpec.parse({deed: {"restricted": True, **people}}), by=ADMIN)


def test_the_highest_of_a_persons_roles_counts_while_they_are_active():
    by, project = member(Role.VIEWER), make_project()
    team = Group.objects.create(name="team")
    by.user.groups.add(team)
    set_role(project, team, Role.EDITOR, by=ADMIN)
    assert (by.role_in(project), by.role_in(make_project("other"))) == (Role.EDITOR, None)
    by.user.is_active = False
    assert replace(by).role_in(project) is None


@pytest.mark.parametrize("is_superuser", [False, True])
def test_a_token_narrows_its_user_to_projects_and_a_role(is_superuser):
    job, other = make_job(), make_job(project=make_project("other"))
    member(Role.OWNER, other.project)
    user = member(Role.OWNER).user
    user.is_superuser = is_superuser
    token = Actor(user, "api", frozenset([job.project_id]), Role.OPERATOR)
    assert list(token.visible(Job.objects.all())) == [job]
    assert run_job(job, by=token).requested_by == "owner"
    with pytest.raises(Unseen):
        run_job(other, by=token)
    with pytest.raises(Denied, match="role of editor"):
        write(token)
    with pytest.raises(Denied, match="administrator"):
        replace(token, highest=Role.ADMINISTRATOR).require_administrator()


def test_actions_refuse_too_low_a_role_whatever_the_interface():
    job, project = make_job(), make_project()
    secret = SecretSpec(name="KEY", value="hunter2")
    deeds = {
        Role.OPERATOR: [lambda by: run_job(job, by=by), lambda by: switch_off(job, by=by)],
        Role.EDITOR: [write, lambda by: delete_jobs([job.pk], by=by)],
        Role.OWNER: [
            lambda by: save_value(project, secret, by=by),
            lambda by: set_role(project, User.objects.get(username="viewer"), None, by=by),
        ],
    }
    for role, acts in deeds.items():
        for act in acts:
            with pytest.raises(Denied, match=f"role of {role.label.lower()}"):
                act(member(Role(role - 1)))
            act(member(role))
    for act in (
        lambda by: save_project(ProjectSpec(name="another"), by=by),
        lambda by: save_project(ProjectSpec(name="renamed"), by=by, project=project),
        lambda by: switch_off(Organisation.get(), by=by),
        lambda by: set_trust(project, True, by=by),
    ):
        with pytest.raises(Denied, match="administrator"):
            act(member(Role.OWNER))


def test_a_change_reaches_no_project_in_which_the_role_is_lacking():
    own, other = make_job(), make_job(project=make_project("other"))
    member(Role.VIEWER, other.project, name="editor")
    with pytest.raises(Denied):
        delete_jobs([own.pk, other.pk], by=editor())
    assert Job.objects.count() == 2


def test_only_administrators_edit_a_project_on_the_built_in_agent_until_it_is_trusted():
    job, owner = make_job(), member(Role.OWNER, trusted=False)
    for act in (write, lambda by: save_value(job.project, SecretSpec(name="A", value="b"), by=by)):
        with pytest.raises(Denied, match="built-in agent"):
            act(owner)
    run_job(job, by=owner)
    set_role(job.project, User.objects.create(username="bo"), Role.VIEWER, by=owner)
    set_trust(job.project, True, by=ADMIN)
    assert write(owner).name == "new"


def test_a_project_on_agents_of_its_own_needs_no_trust_and_cannot_move_to_the_built_in_one():
    group = save_group(GroupSpec(name="own", all_projects=True), by=ADMIN)
    Environment.objects.update(agent_group=group)
    by, schedule = editor(trusted=False), make_schedule()
    write(by)
    with pytest.raises(Denied, match="built-in agent"):
        write(by, "moved", agent_group="built-in")
    job = JobSpec(name="j", operation="new", schedule=schedule.name, agent_group="built-in")
    with pytest.raises(Denied, match="built-in agent"):
        save_job(make_project(), job, by=by)
    assert (Operation.objects.count(), Job.objects.count()) == (1, 0)


def test_in_a_freeze_only_administrators_run():
    job = make_job()
    switch_off(Organisation.get(), by=ADMIN)
    with pytest.raises(Denied, match="frozen"):
        run_job(job, by=member(Role.OWNER))
    run_job(job, by=ADMIN)


def test_a_file_is_applied_under_the_same_rules():
    make_project("other")
    file = {"project": "warehouse", "operations": {"load": {"steps": STEPS}}}
    for by, data, cause in (
        (member(Role.OPERATOR), file, "role of editor"),
        (editor(), file | {"project": "other"}, "You have no project"),
        (editor(), file | {"environments": {"staging": {"deploy": "manual"}}}, "administrator"),
    ):
        with pytest.raises(Denied, match=cause):
            applied(data, by)
    assert not Operation.objects.exists()
    assert [effect.name for effect in applied(file, editor())] == ["load"]


def test_an_environment_keeps_deploying_for_those_that_it_names(production):
    project, barred, named = make_project(), editor(), editor(name="dee")
    calendar = save_calendar(project, CalendarSpec(name="days"), by=ADMIN)
    job = make_job(environment="production", schedule=make_schedule(calendar="days"))
    named.user.groups.create(name="release")
    keep(production, "deploy", groups=["release"])
    with pytest.raises(Denied, match="may deploy to production"):
        deploy(project, production, by=barred)
    deploy(project, production, by=named)
    closed = CalendarSpec.parse({"name": "days", "holidays": ["2030-03-05"]})
    for act in (
        lambda: roll_back(project, production, by=barred),
        lambda: delete_jobs([job.pk], by=barred),
        lambda: delete_operation(job.operation, by=barred),
        lambda: save_calendar(project, closed, by=barred, calendar=calendar),
    ):
        with pytest.raises(Denied, match="may deploy to production"):
            act()
    delete_operation(write(barred), by=barred)


def test_an_environment_cannot_both_restrict_deploying_and_deploy_on_save(production):
    with pytest.raises(Invalid, match="every save is a deployment"):
        keep(Environment.objects.get(name="default"), "deploy")
    keep(production, "deploy")
    on_save = EnvironmentSpec(name="production", deploy="on_save")
    with pytest.raises(Invalid, match="restricts who deploys"):
        save_environment(on_save, by=ADMIN, environment=production)


def test_an_environment_keeps_its_values_for_those_that_it_names(production):
    project, barred, named = make_operation().project, editor(), editor(name="dee")
    deploy(project, production, by=ADMIN)
    keep(production, "values", users=["dee"])
    shared, own = VariableSpec(name="A"), VariableSpec(name="A", environment="production")
    for spec in (shared, own):
        with pytest.raises(Denied, match="production"):
            save_value(project, spec, by=barred)
    value = save_value(project, own, by=named)
    with pytest.raises(Denied, match="production"):
        delete_value(value, by=barred)
    assert save_value(project, shared, by=barred).environment is None


def test_a_shared_queue_names_no_run_of_another_project(agent):
    jobs = [make_job(project=make_project(name), queue="shared/line") for name in ("a", "b")]
    for job in jobs:
        run_job(job, by=ADMIN)
    tick()
    assert Run.objects.latest("pk").reason == "Waiting in the queue “shared/line”."
