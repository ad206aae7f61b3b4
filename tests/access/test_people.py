import pytest
from django.contrib.auth.models import Group
from django.urls import reverse

from scheduling.actions import Actor
from scheduling.actions.members import TRUST_MEANS, restrictions_of
from scheduling.models import AuditEntry, Environment, Role, Trust, User
from tests.access.support import member, visiting
from tests.support.factories import make_project

PASSWORD = "correct horse battery"


def test_an_administrator_makes_a_user_and_a_group_that_gives_them_a_role(visitor):
    project = make_project()
    visitor.save(reverse("user-new"), {"username": "bo", "password": PASSWORD})
    visitor.save(reverse("user-group-new"), {"name": "team", "members": "bo"})
    bo, team = User.objects.get(username="bo"), Group.objects.get()
    visitor.press(reverse("project-role", args=[project.pk]), member=f"group:{team.pk}", role=2)
    assert bo.check_password(PASSWORD)
    assert Actor(bo, "page").role_in(project) == Role.OPERATOR
    roles = visitor.open(reverse("user", args=[bo.pk])).text_of("roles")
    assert "warehouse through the group team Operator" in roles
    assert "Operator of warehouse" in visitor.press(reverse("user-group-delete", args=[team.pk]))
    visitor.confirm(reverse("user-group-delete", args=[team.pk]))
    assert Actor(bo, "page").role_in(project) is None
    assert PASSWORD not in str(AuditEntry.objects.values_list("before", "after"))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"username": "ADA"}, "Another user has this name"),
        ({"username": "b o"}, "Use letters"),
        ({"username": "bo", "password": "xq7"}, "too short"),
        ({"username": "bo", "email": "bo"}, "not an e-mail address"),
    ],
)
def test_a_faulty_user_is_refused_and_no_password_is_shown_again(visitor, typed, cause):
    page = visitor.refused(reverse("user-new"), {"password": PASSWORD} | typed)
    assert cause in page.text
    assert page.form_data()["password"] == ""
    assert User.objects.count() == 1


@pytest.mark.parametrize("field", ["administrator", "active"])
def test_the_last_administrator_who_can_sign_in_stays(visitor, field):
    url = reverse("user-edit", args=[User.objects.get().pk])
    visitor.save(url, {"password": PASSWORD})
    other = User.objects.create_superuser("no_password")
    data = visitor.open(url).form_data()
    data.pop(field)
    assert "last administrator" in visitor.client.post(url, dict(data.lists())).text
    visitor.save(reverse("user-edit", args=[other.pk]), {"password": PASSWORD})
    assert visitor.client.post(url, dict(data.lists())).status_code == 302
    assert list(User.objects.filter(is_superuser=True, is_active=True)) == [other]


def test_an_owner_changes_roles_and_may_leave():
    owner, other, project = member(Role.OWNER), member(Role.VIEWER), make_project()
    person, url = visiting(owner), reverse("project-role", args=[project.pk])
    assert "Choose viewer" in person.press(url, member=f"user:{other.user.pk}", role=5)
    assert "role of editor" in person.press(url, member=f"user:{other.user.pk}", role=3)
    assert other.role_in(project) == Role.EDITOR
    leave = reverse("project-member-remove", args=[project.pk])
    person.confirm(leave, member=f"user:{owner.user.pk}")
    assert person.client.get(reverse("project", args=[project.pk])).status_code == 404


def test_an_administrator_is_told_what_trust_means_first(visitor):
    project = make_project()
    tab, url = (reverse(f"project-{name}", args=[project.pk]) for name in ("members", "trust"))
    assert "Only administrators can edit" in visitor.open(tab).text_of("trust")
    editor = visiting(member(Role.EDITOR, trusted=False))
    assert "until one trusts it" in editor.open(reverse("project", args=[project.pk])).text
    assert TRUST_MEANS in visitor.press(f"{url}?to=on")
    assert not Trust.objects.exists()
    visitor.confirm(f"{url}?to=on")
    assert "Trusted with the built-in agent by ada" in visitor.open(tab).text_of("trust")
    visitor.press(f"{url}?to=off")
    assert not Trust.objects.exists()


def test_an_environment_is_restricted_on_its_page(visitor):
    environment = Environment.objects.get()
    url = reverse("environment-access", args=[environment.pk])
    assert "Tick this too" in visitor.refused(url, {"values.users": "ada"}).text
    page = visitor.save(url, {"values.restricted": "true", "values.users": "ada"})
    assert "Administrators, ada" in page.text_of("restrictions")
    assert restrictions_of(environment).values.users == ("ada",)
