from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Model

from console.pages.requests import number
from console.pause_targets import ROWS
from scheduling.actions.actor import Actor, Denied, Place, Unseen
from scheduling.models import Pause, Project, Role

# Finds what a route's arguments point at. None is something that belongs to no project.
Finder = Callable[[Mapping[str, Any]], int | None]


@dataclass(frozen=True)
class Rule:
    """The role that a route needs, in the project that its address leads to.

    That is where `find` says, or else `project_id`, or else `?project=`. A route that leads to
    none needs the role in some project, and its view must keep to what the actor may see.
    """

    role: Role
    find: Finder | None = None
    # For an owner's route that edits the project, which the built-in agent may forbid.
    edits: bool = False

    def enforce(self, actor: Actor, route: Mapping[str, Any], query: Mapping[str, Any]) -> None:
        if actor.is_administrator or self.role == Role.ADMINISTRATOR:
            actor.require_administrator()
        elif self.find:
            # What is shared among projects is anybody's to see, and an administrator's to change.
            if (place := self.find(route)) is not None or self.role > Role.VIEWER:
                self._require(actor, place)
        elif "project_id" in route:
            self._require(actor, route["project_id"])
        elif self.role > Role.VIEWER and "project" in query:
            self._require(actor, number(query["project"]) or 0)
        elif not self.allows(actor):
            raise Denied(f"This needs the role of {self.role.label.lower()} in a project.")

    def allows(self, actor: Actor, place: Place = None) -> bool:
        """For a link to the route."""
        if self.role == Role.VIEWER or actor.is_administrator:
            return True
        if place is None and not self.find:
            return all(map(actor.may_somewhere, self._roles))
        return all(actor.may(role, place) for role in self._roles)

    @property
    def _roles(self) -> tuple[Role, ...]:
        return (self.role, Role.EDITOR) if self.edits else (self.role,)

    def _require(self, actor: Actor, place: Place) -> None:
        for role in self._roles:
            actor.require(role, place)


def by_pk(kind: type[Model], key: str = "pk") -> Finder:
    def find(route: Mapping[str, Any]) -> int | None:
        rows = kind._base_manager.filter(pk=route[key])
        for project_id in rows.values_list("pk" if kind is Project else "project_id", flat=True):
            return None if project_id is None else int(project_id)
        raise Unseen

    return find


def paused(route: Mapping[str, Any]) -> int | None:
    """For a route that takes a `scope` and a `pk`."""
    rows = ROWS.get(route["scope"])
    if rows is None or not (rows.model is Project or hasattr(rows.model, "project_id")):
        return None
    return by_pk(rows.model)(route)


def by_pause(route: Mapping[str, Any]) -> int | None:
    for scope, pk in Pause.objects.filter(pk=route["pk"]).values_list("scope", "target_id"):
        return paused({"scope": scope, "pk": pk})
    raise Unseen
