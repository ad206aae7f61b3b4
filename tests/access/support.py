from django.test import Client

from scheduling.actions import Actor
from scheduling.actions.members import set_role, set_trust
from scheduling.models import Role, User
from tests.pages.visitor import Visitor
from tests.support.factories import ADMIN, make_project


def member(role, project=None, name=None, trusted=True):
    """An actor with a role in the project, which is trusted unless the test is about that."""
    project = project or make_project()
    user, _ = User.objects.get_or_create(username=name or role.label.lower())
    set_role(project, user, role, by=ADMIN)
    set_trust(project, trusted, by=ADMIN)
    return Actor(user, via="page")


def editor(**facts):
    return member(Role.EDITOR, **facts)


def visiting(actor):
    client = Client()
    client.force_login(actor.user)
    return Visitor(client)
