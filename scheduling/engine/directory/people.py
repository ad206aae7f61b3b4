import re
from collections.abc import Sequence
from datetime import datetime

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX

from scheduling.engine import sql
from scheduling.engine.directory.names import Names
from scheduling.engine.directory.summary import Event, Refused, Summary
from scheduling.listings import Person
from scheduling.models import Directory, Identity, User

# So many may always leave at once, however small the directory.
FEW = 5


class People:
    """Works out the changes to a directory's accounts, which `save` then writes."""

    def __init__(self, directory: Directory, summary: Summary, now: datetime) -> None:
        self._directory, self._summary, self._now = directory, summary, now
        own = Identity.objects.filter(directory__name=directory.name).select_related("user")
        self.identities = {identity.subject: identity for identity in own}
        self._names = Names(User.objects.values_list("username", flat=True))
        self._changed: list[Identity] = []

    def follow(self, people: Sequence[Person], most_leavers: int) -> None:
        if not any(_is_a_username(person.username) for person in people):
            raise Refused("The search found nobody with a username.")
        active = {key for key, each in self.identities.items() if each.user.is_active}
        present = {person.subject: person for person in people}
        if len(gone := active - present.keys()) > max(FEW, len(active) * most_leavers / 100):
            raise Refused(
                f"{len(gone):,} of {len(active):,} people are gone, which is over {most_leavers}%. "
                "If that is right, raise the step's most_leavers for one run."
            )
        newcomers = (p for p in people if p.subject not in self.identities and not p.disabled)
        wanted = {person.username.lower() for person in newcomers}
        for subject in sorted(self.identities.keys() - present.keys()):
            self._see_off(self.identities[subject], wanted)
        # Newcomers first: a name that was just released is free to insert, but not yet to update.
        for person in sorted(present.values(), key=lambda each: each.subject in self.identities):
            self._take(person)

    def save(self) -> None:
        columns = ["username", "first_name", "last_name", "email", "is_active"]
        users = [identity.user for identity in self._changed]
        sql.save(users, columns)
        for identity, user in zip(self._changed, users, strict=True):
            identity.user, identity.directory = user, self._directory
        sql.save(self._changed, ["dn", "deactivated_by_sync"])

    def _see_off(self, leaver: Identity, wanted: set[str]) -> None:
        """A newcomer may have a leaver's name, but never the account with its roles."""
        wishes: dict[str, object] = {"is_active": False}
        name = leaver.user.username
        spare = f"{name[:120]}.left-{leaver.user.pk}"
        if name.lower() in wanted and self._names.claim(spare, name):
            self._names.release(name)
            wishes["username"] = spare
        self._update(leaver, wishes)

    def _take(self, person: Person) -> None:
        identity = self.identities.get(person.subject)
        if identity is None and person.disabled:
            return
        wishes: dict[str, object] = {
            "first_name": _fitted(person.first_name, 150),
            "last_name": _fitted(person.last_name, 150),
            "email": _fitted(person.email, 254),
            "dn": person.dn,
        }
        name = User.normalize_username(person.username)
        if not _is_a_username(name):
            self._summary.pass_over(person.dn, "the username is missing or not valid")
        elif not self._names.claim(name, identity.user.username if identity else ""):
            self._summary.pass_over(name, "another account has the name")
        else:
            wishes["username"] = name
        if identity is None:
            if "username" not in wishes:
                return
            user = User(password=UNUSABLE_PASSWORD_PREFIX, date_joined=self._now)
            identity = self.identities[person.subject] = Identity(user=user, subject=person.subject)
        if person.disabled or identity.deactivated_by_sync:
            wishes["is_active"] = not person.disabled
        self._update(identity, wishes)

    def _update(self, identity: Identity, wishes: dict[str, object]) -> None:
        before, after = {}, {}
        for field, value in wishes.items():
            row = identity if field == "dn" else identity.user
            if getattr(row, field) != value:
                before[field], after[field] = getattr(row, field), value
                setattr(row, field, value)
        if not after:
            return
        action = "changed" if identity.pk else "created"
        if "is_active" in after:
            identity.deactivated_by_sync = not after["is_active"]
            action = "reactivated" if after["is_active"] else "deactivated"
        self._changed.append(identity)
        self._summary.record(Event(identity.user, action, before if identity.pk else {}, after))


def _is_a_username(name: str) -> bool:
    return len(name) <= 150 and bool(re.search(User.username_validator.regex, name))


def _fitted(text: str, length: int) -> str:
    return text.replace("\0", "")[:length]
