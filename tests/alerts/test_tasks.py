import pytest
from django.contrib.auth.models import Group

from scheduling.actions import Actor, Denied
from scheduling.actions.tasks import release_task, resolve_tasks, take_task
from scheduling.models import Membership, Role, Task, User
from scheduling.shapes import Invalid
from tests.alerts.support import notice_all, open_tasks, play
from tests.pages.visitor import Visitor
from tests.support.factories import make_job, make_jobs, make_project, make_schedule


@pytest.fixture
def people(db):
    bob, cy, di = (User.objects.create_user(name) for name in ("bob", "cy", "di"))
    Group.objects.create(name="ops").user_set.add(bob, cy)
    for person in (bob, cy, di):
        Membership.objects.create(project=make_project(), user=person, role=Role.VIEWER)
    return bob, cy, di


@pytest.fixture
def job(people, agent):
    job = make_job(alerts=[{"when": "failure", "task": {"users": "bob", "groups": "ops"}}])
    play(job, agent, "failed", output="<b>disk full</b>")
    return job


def inboxes(people):
    return [Task.objects.inbox_of(person).count() for person in people]


def test_a_task_is_in_its_assignees_inboxes_until_one_takes_it(job, people):
    bob, cy, di = (Actor(person, "page") for person in people)
    task = Task.objects.get()
    assert inboxes(people) == [1, 1, 0]
    with pytest.raises(Denied):
        resolve_tasks([task.pk], by=di)
    take_task(task, by=cy)
    with pytest.raises(Invalid, match="just taken"):
        take_task(task, by=bob)
    assert inboxes(people) == [0, 1, 0]
    release_task(task, by=cy)
    assert inboxes(people) == [1, 1, 0]


def test_a_task_whose_assignees_have_left_is_for_everybody(job, people, agent):
    User.objects.filter(username="bob").update(is_active=False)
    Membership.objects.filter(user__username="cy").delete()
    play(job, agent, "succeeded", "failed")
    assert inboxes(people[2:]) == [1]


def test_a_task_is_seen_and_handled_only_within_its_project(people, agent, client):
    play(make_job(), agent, "failed")
    play(make_job("secret", project=make_project("other")), agent, "failed")
    own, other = Task.objects.order_by("pk")
    client.force_login(people[0])
    visitor = Visitor(client)
    for path in ("/tasks/", "/tasks/open/"):
        page = visitor.open(path)
        assert (len(page.row_ids()), page.text_of("inbox-count")) == (1, "1 open")
    assert client.get(f"/tasks/{other.pk}/").status_code == 404
    assert "needs the role of operator" in visitor.press(f"/tasks/{own.pk}/resolve/")
    Membership.objects.update(role=Role.OPERATOR)
    visitor.press("/tasks/resolve/", id=[other.pk])
    visitor.press("/tasks/resolve/", id=[own.pk])
    assert open_tasks() == [("other/secret failed", 1)]


def test_a_task_is_taken_discussed_and_resolved_and_a_repeat_opens_another(job, visitor, agent):
    path = f"/tasks/{Task.objects.get().pk}/"
    assert "Nothing needs attention" in visitor.open("/tasks/").text
    assert "bob, ops" in visitor.open("/tasks/open/").text
    visitor.press(f"{path}take/")
    visitor.client.post(f"{path}comment/", {"comment": "<i>On it</i>"})
    assert visitor.client.post(f"{path}comment/", {"comment": " "}).status_code == 422
    page = visitor.open(path)
    assert "<i>On it</i>" in page.text_of("comments")
    assert "<b>disk full</b>" in page.text_of("reason")
    assert page.text_of("inbox-count") == "1 open"
    visitor.press(f"{path}resolve/")
    assert "Resolved by ada." in visitor.open("/tasks/resolved/").text
    play(job, agent, "failed")
    assert (Task.objects.count(), len(open_tasks())) == (2, 1)


def test_resolving_a_digest_resolves_what_it_gathered(agent, clock, visitor):
    play(make_job(cron="0 0 * * *"), agent, "failed")
    few = len(visitor.queries("/tasks/"))
    make_jobs(25, make_schedule())
    clock.set("09:00")
    agent.work("failed")
    notice_all()
    assert len(visitor.queries("/tasks/")) == few
    digest = Task.objects.get(job=None)
    assert len(visitor.open(f"/tasks/{digest.pk}/").row_ids()) == 15
    assert "Resolved 16 tasks" in visitor.press("/tasks/resolve/", id=[digest.pk, "x"])
    assert len(open_tasks()) == 11
