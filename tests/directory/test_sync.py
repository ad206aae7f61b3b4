import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.workers.worker import StepFailed
from scheduling.listings import Person, Team
from scheduling.models import AuditEntry, Directory, Identity, User
from tests.directory.slapd import CAPPED
from tests.support.ports import free_port

NAMES = ["ann", "bob", "cy", "di", "ed", "flo", "gus"]


def active():
    return sorted(User.objects.filter(is_active=True).values_list("username", flat=True))


def members():
    return {g.name: sorted(u.username for u in g.user_set.all()) for g in Group.objects.all()}


@pytest.fixture
def staff(ldap):
    for name in NAMES:
        ldap.person(name, mail=f"{name}@example.com", givenName=name.title())


def test_more_people_than_the_server_gives_at_once_arrive_page_by_page(sync, staff):
    assert "Users created (7): " in sync().summary
    assert active() == NAMES
    ann = User.objects.get(username="ann")
    assert (ann.email, ann.first_name, ann.is_superuser) == ("ann@example.com", "Ann", False)
    assert not ann.has_usable_password()
    assert "Nothing to change" in sync().summary
    assert AuditEntry.objects.filter(via="directory sync").count() == 7


def test_groups_hold_the_people_of_groups_within_them_even_in_a_cycle(sync, ldap, staff):
    ldap.group("outer", "ann", "middle", "somebody else")
    ldap.group("middle", "BOB", "inner")
    ldap.group("inner", "cy", "middle")
    ldap.root.add(ldap.dn("posix"), "posixGroup", {"gidNumber": 1, "memberUid": ["di"]})
    unique = {"uniqueMember": [ldap.dn("ed") + "#'01'B", ldap.dn("posix")]}
    ldap.root.add(ldap.dn("unique"), "groupOfUniqueNames", unique)
    sync(group_filter="(cn=outer)")
    assert members() == {"outer": ["ann", "bob", "cy"]}
    sync()
    assert members() == {
        "outer": ["ann", "bob", "cy"],
        "middle": ["bob", "cy"],
        "inner": ["bob", "cy"],
        "posix": ["di"],
        "unique": ["di", "ed"],
    }


def test_a_group_follows_the_directory_but_keeps_members_added_in_rota(sync, ldap, staff):
    ldap.group("ops", "ann", "bob")
    ldap.group("gone", "ann")
    sync()
    User.objects.create_user("local").groups.add(Group.objects.get(name="ops"))
    ldap.change("ops", member=[ldap.dn("bob"), ldap.dn("cy")])
    ldap.root.modify_dn(ldap.dn("ops"), "cn=operations")
    ldap.remove("gone")
    sync()
    assert members() == {"operations": ["bob", "cy", "local"], "gone": []}


@pytest.mark.parametrize(
    ("attribute", "locked", "unlocked"),
    [("userAccountControl", ["514"], ["512"]), ("pwdAccountLockedTime", ["000001010000Z"], [])],
)
def test_a_disabled_account_is_deactivated_until_it_is_enabled(
    sync, ldap, attribute, locked, unlocked
):
    ldap.person("ann")
    ldap.person("never", **{attribute: locked})
    sync()
    ldap.change("ann", **{attribute: locked})
    assert "Users deactivated (1): ann" in sync().summary
    assert (active(), User.objects.count()) == ([], 1)
    ldap.change("ann", **{attribute: unlocked})
    assert "Users reactivated (1): ann" in sync().summary
    assert active() == ["ann"]


def test_leavers_are_kept_and_nobody_inherits_their_account(sync, ldap, staff):
    sync()
    ldap.remove("ann", "bob")
    ldap.person("bob")
    User.objects.filter(username="cy").update(is_active=False)  # an administrator's choice
    old = User.objects.get(username="bob").pk
    assert "Users created (1): bob" in sync().summary
    assert (active(), User.objects.count()) == (["bob", *NAMES[3:]], 8)
    assert User.objects.get(pk=old).username == f"bob.left-{old}"


def test_somebody_who_is_renamed_keeps_the_account(sync, ldap):
    ldap.person("ann")
    sync()
    before = User.objects.get()
    ldap.root.modify_dn(ldap.dn("ann"), "cn=Anne")
    ldap.change("Anne", sAMAccountName=["anne"])
    sync()
    after = User.objects.get()
    assert (after.pk, after.username, after.identity.dn) == (before.pk, "anne", ldap.dn("Anne"))


def test_local_accounts_and_groups_and_other_directories_are_left_alone(sync, ldap):
    local = User.objects.create_superuser("Ann", "own@example.com", "own phrase")
    local.groups.add(Group.objects.create(name="Admins"))
    ldap.person("ann")
    ldap.person("bob")
    ldap.person("no name", uid="<b>")
    ldap.group("admins", "bob")
    summary = sync().summary
    assert "another account has the name (1): ann" in summary
    assert "another group has the name (1): admins" in summary
    assert "not valid (1): cn=no name" in summary
    ldap.branch()
    ldap.person("cy")
    sync(directory="other")
    assert (active(), members()) == (["Ann", "bob", "cy"], {"Admins": ["Ann"]})
    assert not Identity.objects.filter(user=local).exists()


def test_a_dry_run_says_what_a_sync_does_and_changes_nothing(sync, ldap, staff):
    ldap.group("ops", "ann")
    foreseen = sync(dry_run=True).summary
    assert (active(), members(), Directory.objects.count()) == ([], {}, 0)
    assert foreseen == f"Dry run: none of this has been done.\n{sync().summary}"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"user_filter": "(uid=nobody)"}, "found nobody"),
        ({"username_attribute": "title"}, "found nobody"),
        ({"user_filter": "(uid=ann)"}, "6 of 7 people are gone"),
        ({"group_filter": "(cn=none)"}, "no group with members"),
    ],
)
def test_an_empty_or_shrunken_answer_changes_nothing(sync, ldap, staff, options, cause):
    ldap.group("ops", "ann")
    sync()
    assert cause in sync(**options).failure
    assert (active(), members()) == (NAMES, {"ops": ["ann"]})


def test_many_may_leave_when_the_step_allows_it(sync, staff):
    sync()
    sync(user_filter="(uid=ann)", most_leavers=100)
    assert active() == ["ann"]


@pytest.mark.one_database
def test_a_broken_answer_is_never_sent(sync, ldap, staff):
    faults = {
        "sizeLimitExceeded": {"bind_dn": CAPPED},
        "noSuchObject": {"base": f"ou=missing,{ldap.base}"},
        "refused the password": {"password": "wrong"},
        "password is empty": {"password": ""},
        "Cannot use": {"url": f"ldaps://localhost:{free_port()}"},
        "filter": {"user_filter": "(uid)"},
    }
    for cause, options in faults.items():
        with pytest.raises(StepFailed, match=cause):
            sync.read(**options)
    assert not sync.file.exists()


@pytest.mark.one_database
@pytest.mark.parametrize("scheme", ["ldap", "ldaps"])
def test_the_certificate_and_its_name_are_checked(sync, ldap, staff, scheme):
    port = ldap.tls_port if scheme == "ldaps" else ldap.port
    url = f"{scheme}://localhost:{port}"
    assert len(sync.read(url=url)[0]) == 7
    for options in ({"url": url, "authority": ""}, {"url": f"{scheme}://127.0.0.1:{port}"}):
        with pytest.raises(StepFailed, match="CERTIFICATE_VERIFY_FAILED"):
            sync.read(**options)


def test_a_listing_that_is_sent_again_gets_the_same_reply(sync, staff):
    sending = sync.start(), *sync.read()
    first = sync.send(*sending)
    assert "created (7)" in first.summary
    assert sync.send(*sending) == first


def test_the_queries_do_not_grow_with_the_directory(sync):
    counts = []
    for size in (2, 60):
        names = [f"{size}.{number}" for number in range(size)]
        people = [Person(name, f"cn={name}", name) for name in names]
        assignment = sync.start(directory=f"of {size}")
        with CaptureQueriesContext(connection) as queries:
            sync.send(assignment, people, [Team(name, name, [*range(size)]) for name in names])
        counts.append(len(queries))
        sync.agent.finish()
    assert counts[0] == counts[1]
    assert User.groups.through.objects.count() == 2 * 2 + 60 * 60
