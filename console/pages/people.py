"""Users and their groups."""

from typing import Any

from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import Group
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from console.forms import SpecForm
from console.lists import Empty
from console.pages import editing
from console.pages.acting import Question, action, confirm, go_to, toast
from console.pages.requests import actor
from console.pages.sections import show_list
from console.tables import people as tables
from console.templatetags.access import own_tabs
from scheduling.actions import people
from scheduling.actions.second_factor import remove_second_factor
from scheduling.models import Membership, SecondFactor, User
from scheduling.specs.people import UserGroupSpec, UserSpec

_NO_USERS = Empty("users", "No users", "A user signs in, and has a role in some projects.")
_NO_GROUPS = Empty("user-group", "No groups yet", "A group gives its members a role in a project.")
_NEW_PASSWORD = "With no password, they can choose one through a reset by e-mail."
_SAME_PASSWORD = "Leave the password blank to keep it. A new one ends their other sessions."
_SYNCED = "A directory keeps this group, and its next sync may undo what you change here."


class _UserForm(SpecForm[UserSpec]):
    def text(self, name: str) -> str:
        """Not even what was just typed goes back into a page."""
        return "" if name == "password" and self.errors else super().text(name)


def users(request: HttpRequest) -> HttpResponse:
    return show_list(
        request,
        None,
        title="People",
        rows=tables.users(),
        table=tables.UserTable,
        filters=tables.UserFilters,
        empty=_NO_USERS,
        additions={"New user": "user-new"},
        tabs=_tabs(),
    )


def groups(request: HttpRequest) -> HttpResponse:
    return show_list(
        request,
        None,
        title="People",
        rows=tables.groups(),
        table=tables.UserGroupTable,
        filters=tables.UserGroupFilters,
        empty=_NO_GROUPS,
        additions={"New group": "user-group-new"},
        tabs=_tabs(),
    )


def show_user(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(tables.users(), pk=pk)
    context = _page_of(person, "Users", Q(user=person) | Q(group__in=person.groups.all())) | {
        "description": " · ".join(filter(None, [person.get_full_name(), person.email])),
        "person": person,
        "has_second_factor": SecondFactor.objects.filter(user=person).exists(),
    }
    return render(request, "access/user.html", context)


def show_group(request: HttpRequest, pk: int) -> HttpResponse:
    group = get_object_or_404(tables.groups(), pk=pk)
    context = _page_of(group, "Groups", Q(group=group)) | {"group": group}
    return render(request, "access/group.html", context)


def edit_user(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = None if pk is None else get_object_or_404(User, pk=pk)

    def save(spec: UserSpec) -> editing.Done:
        user = people.save_user(spec, by=actor(request), user=saved)
        if user == request.user and spec.password:
            update_session_auth_hash(request, user)
        locked_out = user == request.user and not (user.is_superuser and user.is_active)
        url = reverse("home") if locked_out else reverse("user", args=[user.pk])
        return editing.Done(f"Saved the user “{user}”.", url)

    return editing.edit(
        request,
        _UserForm(
            UserSpec,
            choices={"groups": editing.names(Group.objects.all())},
            fixed={"username": saved.username} if saved else None,
        ),
        initial=people.spec_of_user(saved).model_dump(mode="json") if saved else {},
        save=save,
        page=_editor("user", "Users", saved)
        | {"caution": _SAME_PASSWORD if saved else _NEW_PASSWORD},
    )


def edit_group(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = None if pk is None else get_object_or_404(Group, pk=pk)

    def save(spec: UserGroupSpec) -> editing.Done:
        group = people.save_user_group(spec, by=actor(request), group=saved)
        return editing.Done(f"Saved the group “{group}”.", reverse("user-group", args=[group.pk]))

    return editing.edit(
        request,
        SpecForm(
            UserGroupSpec,
            choices={"members": editing.names(people.named_users())},
            fixed={"name": saved.name} if saved else None,
        ),
        initial=people.spec_of_group(saved).dump() if saved else {},
        save=save,
        page=_editor("group", "Groups", saved) | {"caution": _SYNCED * hasattr(saved, "synced")},
    )


@action
def delete_group(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = get_object_or_404(Group, pk=pk)
    roles = Membership.objects.filter(group=doomed, project__deleted_at=None)
    lost = [
        f"{each.get_role_display()} of {each.project}" for each in roles.select_related("project")
    ]
    text = "Its members stay, and lose the roles that it gave them."
    confirm(request, Question(f"Delete the group “{doomed}”?", text, "Delete group", lost, True))
    people.delete_user_group(doomed, by=actor(request))
    return go_to(request, reverse("user-groups"), f"Deleted the group “{doomed}”.")


@action
def remove_factor(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    text = "Their password alone will sign them in. Make sure that it is they who ask."
    title = f"Remove the second factor of “{person}”?"
    confirm(request, Question(title, text, "Remove", destructive=True))
    remove_second_factor(person, by=actor(request))
    return toast(request, f"Removed the second factor of “{person}”.")


def _page_of(member: User | Group, tab: str, theirs: Q) -> dict[str, Any]:
    roles = Membership.objects.filter(theirs, project__deleted_at=None)
    return {
        "title": str(member),
        "crumbs": [(tab, _tabs()[tab])],
        "tabs": own_tabs(member),
        "topics": "definitions",
        "roles": roles.select_related("project", "group").order_by("project__name", "-role"),
    }


def _editor(noun: str, tab: str, saved: User | Group | None) -> dict[str, Any]:
    title, submit = (f"Edit {saved}", "Save") if saved else (f"New {noun}", f"Create {noun}")
    return {"title": title, "submit": submit, "crumbs": [(tab, _tabs()[tab])], "back": _tabs()[tab]}


def _tabs() -> dict[str, str]:
    return {"Users": reverse("users"), "Groups": reverse("user-groups")}
