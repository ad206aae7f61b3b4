from typing import Any

from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from console.api import shapes
from console.api.definitions import shown
from console.api.gate import Noun, token_of
from console.api.paging import Page, Paging, filtered, filtering, page_of
from console.pages.requests import actor
from console.tables.people import UserFilters
from scheduling.actions import people
from scheduling.actions.second_factor import remove_second_factor
from scheduling.actions.tokens import revoke_token
from scheduling.models import User
from scheduling.shapes import Invalid
from scheduling.specs.people import UserGroupSpec, UserSpec

endpoint = Noun("People")
_GROUP = "/user-groups/{pk}"


@endpoint("GET /token", "account", shapes.Token)
def get_own_token(request: HttpRequest) -> Any:
    """Whose token this is, and what it may do."""
    return token_of(request)


@endpoint("DELETE /token", "token-revoke")
def revoke_own_token(request: HttpRequest) -> None:
    revoke_token(token_of(request), by=actor(request))


@endpoint("GET /users", "users", Page[shapes.User], **filtering(UserFilters))
def list_users(request: HttpRequest, place: Paging) -> Any:
    return page_of(shapes.User, filtered(request, User.objects.all(), UserFilters), place)


@endpoint("POST /users 201", "user-new", shapes.User)
def create_user(request: HttpRequest, spec: UserSpec) -> Any:
    return shown(people.save_user(spec, by=actor(request)))


@endpoint("GET /users/{pk}", "user", shapes.User, etag="user-edit")
def get_user(request: HttpRequest, pk: int) -> Any:
    return get_object_or_404(User, pk=pk)


@endpoint("PUT /users/{pk}", "user-edit", shapes.User)
def change_user(request: HttpRequest, pk: int, spec: UserSpec) -> Any:
    user = get_user(request, pk)
    _require_same("username", spec.username, user.username)
    return shown(people.save_user(spec, by=actor(request), user=user))


@endpoint("DELETE /users/{pk}/second-factor", "user-factor-remove")
def remove_user_factor(request: HttpRequest, pk: int) -> None:
    remove_second_factor(get_user(request, pk), by=actor(request))


@endpoint("GET /user-groups", "user-groups", Page[shapes.UserGroup])
def list_user_groups(request: HttpRequest, place: Paging) -> Any:
    return page_of(shapes.UserGroup, Group.objects.all(), place)


@endpoint("POST /user-groups 201", "user-group-new", shapes.UserGroup)
def create_user_group(request: HttpRequest, spec: UserGroupSpec) -> Any:
    return shown(people.save_user_group(spec, by=actor(request)))


@endpoint(f"GET {_GROUP}", "user-group", shapes.UserGroup, etag="user-group-edit")
def get_user_group(request: HttpRequest, pk: int) -> Any:
    return get_object_or_404(Group, pk=pk)


@endpoint(f"PUT {_GROUP}", "user-group-edit", shapes.UserGroup)
def change_user_group(request: HttpRequest, pk: int, spec: UserGroupSpec) -> Any:
    group = get_user_group(request, pk)
    _require_same("name", spec.name, group.name)
    return shown(people.save_user_group(spec, by=actor(request), group=group))


@endpoint(f"DELETE {_GROUP}", "user-group-delete")
def delete_user_group(request: HttpRequest, pk: int) -> None:
    people.delete_user_group(get_user_group(request, pk), by=actor(request))


def _require_same(key: str, given: str, saved: str) -> None:
    if given != saved:
        raise Invalid.at(key, message=f"This cannot be changed from “{saved}”.")
