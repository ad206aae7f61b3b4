"""Who may sync a directory, and how its people sign in."""

import pytest

from scheduling.actions import Actor, Denied
from scheduling.actions.operations import save_operation
from scheduling.actions.own_account import change_password
from scheduling.models import Directory, Membership, Revision, Role, Trust, User
from scheduling.shapes import Invalid
from scheduling.specs import OperationSpec
from tests.directory.conftest import SETTINGS
from tests.support.factories import HandDrivenAgent


def signs_in(client, name, password):
    client.logout()
    return client.post("/sign-in/", {"username": name, "password": password}).status_code == 302


def test_only_the_directory_password_signs_a_synced_user_in(sync, ldap, client):
    ldap.person("ann", userPassword="ann’s ⅷ phrase".encode())
    sync()
    ann = User.objects.get()
    ann.set_password("a local phrase")
    ann.save()
    assert signs_in(client, "ANN", "ann’s ⅷ phrase")
    assert "your directory password" in client.get("/account/").text
    assert not signs_in(client, "ann", "a local phrase")
    assert not signs_in(client, "ann", "")
    with pytest.raises(Denied):
        change_password(ann, "another phrase", by=Actor(ann, via="console"))


def test_no_password_goes_to_a_server_that_cannot_be_verified(sync, ldap, client, caplog):
    ldap.person("ann")
    sync()
    Directory.objects.update(authority="")
    assert not signs_in(client, "ann", "ann phrase")
    assert "CERTIFICATE_VERIFY_FAILED" in caplog.text


def test_somebody_who_has_left_is_signed_out(sync, ldap, client):
    ldap.person("ann")
    ldap.person("bob")
    sync()
    assert signs_in(client, "ann", "ann phrase")
    sync(user_filter="(uid=bob)")
    assert client.get("/account/").status_code == 302
    assert not signs_in(client, "ann", "ann phrase")


def test_not_even_an_owner_saves_the_step(sync, ldap, clock):
    project, owner = sync.operation.project, User.objects.create_user("owner")
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    Trust.objects.create(project=project, at=clock.now, by="ada")
    spec = OperationSpec.parse({"name": "sync", "steps": [ldap.step()], "settings": SETTINGS})
    with pytest.raises(Denied, match="syncs a directory"):
        save_operation(project, spec, by=Actor(owner, via="console"))


def test_a_listing_counts_only_from_the_agent_that_runs_an_administrators_step(sync, ldap):
    ldap.person("ann")
    sending = sync.start(), *sync.read()
    assert "has ended" in sync.send(*sending, agent=HandDrivenAgent("other")).failure
    Revision.objects.update(by_administrator=False)
    assert "Only an administrator" in sync.send(*sending).failure
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("field", "value", "advice"),
    [
        ("bind_password", "OTHER", "of type secret"),
        ("url", "https://example.com", "ldaps://host"),
        ("url", "ldaps://example.com:70000", "65535"),
        ("user_filter", "uid=*", "brackets"),
        ("authority", "/etc/ca.pem", "PEM"),
    ],
)
def test_a_faulty_step_is_refused_with_advice(ldap, field, value, advice):
    steps = [ldap.step(**{field: value})]
    with pytest.raises(Invalid, match=f"{field}.*{advice}"):
        OperationSpec.parse({"name": "sync", "steps": steps, "settings": SETTINGS})
