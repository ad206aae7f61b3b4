import os
import pwd
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet

from scheduling.actions.versions import Version
from scheduling.engine import sql
from scheduling.engine.trust import using_built_in_agent
from scheduling.models import Membership, Project, Restriction, Role, User

Rows = TypeVar("Rows", bound=QuerySet[Any])
# A project, its id, or anything with a `project_id`. None is the organisation.
Place = Model | int | None

UNTRUSTED = (
    "This project uses the built-in agent, so only administrators may edit it, "
    "until one of them trusts it on its Members tab."
)


class Denied(Exception):
    pass


class Unseen(Denied):
    """It lies in a project that the actor may not see, so answer as if it did not exist."""

    def __init__(self) -> None:
        super().__init__("There is no such thing.")


@dataclass(frozen=True)
class Actor:
    """Who acts, and through what. With no user, it is whoever has the machine itself.

    It reads its rights once, so make one for each request.
    """

    user: User | None
    via: str
    # A token may narrow what its user can do: to projects, by id, and to a role at most.
    only_projects: frozenset[int] | None = None
    highest: Role = Role.ADMINISTRATOR
    # What they had seen of the thing that they are changing.
    expects: Version | None = None

    @classmethod
    def command_line(cls) -> "Actor":
        return cls(None, via="command line")

    @property
    def name(self) -> str:
        if self.user:
            return self.user.username
        try:
            return f"{pwd.getpwuid(os.geteuid()).pw_name} ({self.via})"
        except KeyError:  # containers often run under an id with no name
            return f"uid {os.geteuid()} ({self.via})"

    @property
    def is_administrator(self) -> bool:
        return self.project_ids is None and self.highest == Role.ADMINISTRATOR

    @property
    def project_ids(self) -> frozenset[int] | None:
        """Of the projects that it may see. None stands for all."""
        return self.only_projects if self._is_superuser else frozenset(self._roles)

    def role_in(self, place: Place) -> Role | None:
        if self.is_administrator:
            return Role.ADMINISTRATOR
        pk, seen = project_id_of(place), self.project_ids
        if pk is None or (seen is not None and pk not in seen):
            return None
        return min(Role.OWNER if self._is_superuser else self._roles[pk], self.highest)

    def may(self, role: Role, place: Place) -> bool:
        return self._objection(role, place) is None

    def require(self, role: Role, place: Place) -> None:
        """To ask for an editor is to ask, too, that the project may be edited."""
        if objection := self._objection(role, place):
            raise objection

    def require_administrator(self) -> None:
        self.require(Role.ADMINISTRATOR, None)

    def may_somewhere(self, role: Role) -> bool:
        if self.project_ids is None:
            return role <= self.highest
        return any(self.may(role, pk) for pk in self.project_ids)

    def visible(self, rows: Rows, path: str = "project", *, shared: bool = False) -> Rows:
        """Those whose `path` leads to a project that it may see, or with `shared` to none."""
        if (ids := self.project_ids) is None:
            return rows
        path = "pk" if rows.model is Project else path
        seen = Q(**{f"{path}__in": sql.each(ids)})
        return rows.filter(seen | Q(**{path: None}) if shared else seen)

    def projects(self, role: Role = Role.VIEWER) -> QuerySet[Project]:
        if self.project_ids is None:
            return Project.objects.all() if role <= self.highest else Project.objects.none()
        ids = [pk for pk in self.project_ids if self.may(role, pk)]
        return Project.objects.filter(pk__in=sql.each(ids))

    def barred_from(self, deed: Restriction.Deed) -> dict[int, str]:
        """The names, by id, of the environments that keep the deed for others."""
        return {pk: name for each, pk, name in self._restrictions if each == deed}

    @property
    def _is_superuser(self) -> bool:
        return self.user is None or (self.user.is_active and self.user.is_superuser)

    def _objection(self, role: Role, place: Place) -> Denied | None:
        if self.is_administrator:
            return None
        if role == Role.ADMINISTRATOR or (pk := project_id_of(place)) is None:
            return Denied("Only an administrator may do this.")
        if (held := self.role_in(pk)) is None:
            return Unseen()
        if held < role:
            needed, has = role.label.lower(), held.label.lower()
            return Denied(f"This needs the role of {needed} in the project, and yours is {has}.")
        if role == Role.EDITOR and not self._is_superuser and pk in self._untrusted:
            return Denied(UNTRUSTED)
        return None

    @cached_property
    def _roles(self) -> dict[int, Role]:
        if not (self.user and self.user.is_active):
            return {}
        own = Membership.objects.filter(Q(user=self.user) | Q(group__in=self.user.groups.all()))
        if self.only_projects is not None:
            own = own.filter(project__in=sql.each(self.only_projects))
        # In rising order, so that the highest of several is kept.
        return {pk: Role(role) for pk, role in own.order_by("role").values_list("project", "role")}

    @cached_property
    def _untrusted(self) -> set[int]:
        own = Project.objects.filter(pk__in=sql.each(self._roles), trust=None)
        return set(using_built_in_agent(own).values_list("pk", flat=True))

    @cached_property
    def _restrictions(self) -> list[tuple[str, int, str]]:
        if self._is_superuser:
            return []
        live = Restriction.objects.filter(environment__deleted_at=None)
        others = live.exclude(users=self.user).exclude(groups__user=self.user)
        return list(others.values_list("deed", "environment", "environment__name"))


def project_id_of(place: Place) -> int | None:
    if isinstance(place, Model):
        return place.pk if isinstance(place, Project) else vars(place).get("project_id")
    return place
