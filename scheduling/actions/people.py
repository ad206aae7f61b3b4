"""Users and their groups. Names never change, since rules and history know people by them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.contrib.auth.models import Group
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db.models import F, Model, Q, QuerySet

from scheduling.actions.actor import Actor
from scheduling.actions.change import Change, changing
from scheduling.actions.own_account import keeper_of
from scheduling.actions.references import References
from scheduling.changes import Topic, announce
from scheduling.models import Identity, User
from scheduling.shapes import Invalid, Problem
from scheduling.specs.people import UserGroupSpec, UserSpec


def spec_of_user(user: User) -> UserSpec:
    return UserSpec.model_construct(
        username=user.username,
        first_name=user.first_name,
        last_name=user.last_name,
        email=user.email,
        administrator=user.is_superuser,
        active=user.is_active,
        groups=tuple(sorted(group.name for group in user.groups.all())),
    )


def spec_of_group(group: Group) -> UserGroupSpec:
    members = (user.username for user in group.user_set.all())
    return UserGroupSpec.model_construct(name=group.name, members=tuple(sorted(members)))


def named_users() -> QuerySet[User]:
    """For `References`."""
    return User.objects.annotate(name=F("username"))


def save_user(spec: UserSpec, *, by: Actor, user: User | None = None) -> User:
    """Creates a user, or changes `user`, who keeps their password if none is given."""
    by.require_administrator()
    password = _hashed(spec, user)  # slow, so not under the lock
    with changing(by) as change:
        row = User.objects.get(pk=user.pk) if user else _new_user(spec.username)
        before, was_active = _facts(row) if user else {}, row.is_active
        row.first_name, row.last_name, row.email = spec.first_name, spec.last_name, spec.email
        row.is_superuser, row.is_active = spec.administrator, spec.active
        row.password = password or row.password
        with _keeping_an_administrator():
            row.save()
        known, earlier = References(Group.objects.all(), spec.groups), set(row.groups.all())
        row.groups.set(groups := {known.get(name, "groups") for name in spec.groups})
        if was_active != row.is_active:  # a person's decision outlasts the next sync
            Identity.objects.filter(user=row).update(deactivated_by_sync=False)
        after = _facts(row) | ({"password": "replaced"} if password and user else {})
        if before != after:
            sides = json.dumps(before) if user else "", json.dumps(after)
            change.audit("changed" if user else "created", row, *sides, name=row.username)
            announce(Topic.SESSIONS)
        _audit_moves(change, [(row, group, group in groups) for group in earlier ^ groups], Group)
    return row


def save_user_group(spec: UserGroupSpec, *, by: Actor, group: Group | None = None) -> Group:
    with changing(by) as change:
        if group is None and Group.objects.filter(name__iexact=spec.name).exists():
            raise Invalid.at("name", message="Another group has this name.")
        row = _current(group) if group else Group.objects.create(name=spec.name)
        before, earlier = spec_of_group(row).to_json() if group else "", set(row.user_set.all())
        known = References(named_users(), spec.members)
        row.user_set.set(members := {known.get(name, "members") for name in spec.members})
        if before != (after := spec_of_group(row).to_json()):
            change.audit("changed" if group else "created", row, before, after)
        _audit_moves(change, [(user, row, user in members) for user in earlier ^ members], User)
    return row


def delete_user_group(group: Group, *, by: Actor) -> None:
    """Its members lose the roles that it gave them."""
    with changing(by) as change:
        group = _current(group)
        change.audit("deleted", group, spec_of_group(group).to_json())
        group.delete()


def _audit_moves(change: Change, moves: list[tuple[User, Group, bool]], side: type[Model]) -> None:
    """Joining a group changes both, and either may be open in somebody's editor."""
    for user, group, joined in moves:
        target, name = (group, group.name) if side is Group else (user, user.username)
        fact = json.dumps({"member": user.username} if side is Group else {"group": group.name})
        change.audit("changed", target, *(("", fact) if joined else (fact, "")), name=name)


def _facts(user: User) -> dict[str, object]:
    return spec_of_user(user).model_dump(mode="json", exclude={"password"})


def _new_user(username: str) -> User:
    user = User(username=User.normalize_username(username))
    try:
        User.username_validator(user.username)
    except ValidationError:
        raise Invalid.at("username", message="Use letters, digits and @ . + - _ alone.") from None
    if User.objects.filter(username__iexact=user.username).exists():
        raise Invalid.at("username", message="Another user has this name.")
    user.set_unusable_password()
    return user


def _hashed(spec: UserSpec, user: User | None) -> str:
    if not spec.password:
        return ""
    if user and (keeper := keeper_of(user)) != "rota":
        raise Invalid.at("password", message=f"Your organisation's {keeper} keeps this password.")
    try:
        validate_password(spec.password, user)
    except ValidationError as error:
        raise Invalid(*(Problem(("password",), text) for text in error.messages)) from None
    return make_password(spec.password)


@contextmanager
def _keeping_an_administrator() -> Iterator[None]:
    """One who can sign in: an account that has no password yet does not count."""
    has_a_way_in = Q(identity__isnull=False) | ~Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    administrators = User.objects.filter(has_a_way_in, is_superuser=True, is_active=True)
    had_one = administrators.exists()
    yield
    if had_one and not administrators.exists():
        raise Invalid.at(
            message="This is the last administrator who can sign in. Make another first."
        )


def _current(group: Group) -> Group:
    if found := Group.objects.filter(pk=group.pk).first():
        return found
    raise Invalid.at(message=f"The group “{group}” has been deleted.")
