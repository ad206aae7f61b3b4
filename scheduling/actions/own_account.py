"""What people do to their own accounts, which needs no role."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from scheduling import clock
from scheduling.actions.actor import Actor, Denied
from scheduling.actions.change import Change
from scheduling.changes import Topic, announce
from scheduling.engine import sql
from scheduling.models import AuditEntry, Identity, User


@contextmanager
def changing_account(user: User, action: str, by: Actor, details: str = "") -> Iterator[None]:
    if by.user != user:
        by.require_administrator()
    with transaction.atomic():
        yield
        change = Change(by, clock.now())
        change.audit(action, user, after=details, name=user.username)
        sql.insert(AuditEntry, change.entries)


def keeper_of(user: User) -> str:
    """Who has this person's password: `rota`, `directory` or `provider`."""
    identity = Identity.objects.filter(user=user).first()
    if identity is None:
        return "rota"
    return "directory" if identity.directory_id else "provider"


def change_password(user: User, password: str, *, by: Actor) -> None:
    """The password has been validated. Every session of the account ends."""
    if (keeper := keeper_of(user)) != "rota":
        raise Denied(f"This account's password is kept by your organisation's {keeper}.")
    user.set_password(password)
    with changing_account(user, "password changed", by):
        user.save(update_fields=["password"])
        announce(Topic.SESSIONS)
