"""Agents, channels and people."""

from datetime import datetime
from typing import Any

from django.contrib.auth.models import Group
from ninja import Field

from console.api.shapes.base import Defined, Shape, at
from scheduling import models
from scheduling.actions import channels, people
from scheduling.models import Role


class Agent(Shape):
    model, links = models.Agent, ("group",)

    name: str
    kind: str
    group: str = at("group.name")
    state: str
    can_run_jobs: bool
    host: str
    version: str
    timezone: str
    capacity: int
    load: int


class AgentGroup(Defined):
    model, links = models.AgentGroup, ("primary", "projects")

    timezone: str


class Channel(Shape):
    links = ("projects",)

    name: str
    service: str
    definition: dict[str, Any] = Field(description="As PUT takes it, without the URL.")

    @staticmethod
    def resolve_definition(row: models.Channel) -> Any:
        return channels.spec_of(row).dump()


class User(Shape):
    model, links = models.User, ("groups",)

    username: str
    email: str
    active: bool = at("is_active")
    administrator: bool = at("is_superuser")
    last_login: datetime | None
    definition: dict[str, Any] = Field(description="As PUT takes it.")

    @staticmethod
    def resolve_definition(row: models.User) -> Any:
        return people.spec_of_user(row).dump()


class UserGroup(Shape):
    model, links = Group, ("user_set",)

    name: str
    definition: dict[str, Any] = Field(description="As PUT takes it.")

    @staticmethod
    def resolve_definition(row: Group) -> Any:
        return people.spec_of_group(row).dump()


class Member(Shape):
    links = ("user", "group")

    user: str | None = at("user.username")
    group: str | None = at("group.name")
    role: str

    @staticmethod
    def resolve_role(row: models.Membership) -> str:
        return Role(row.role).name.lower()


class Token(Shape):
    links = ("user", "environment")

    kind: models.Token.Kind
    name: str
    user: str = at("user.username")
    role: str = at("get_highest_display.lower")
    only_projects: list[int] | None
    environment: str | None = at("environment.name")
    profile: str
    created_at: datetime
    expires_at: datetime | None
    used_at: datetime | None
