import django_filters
from django.contrib.auth.models import Group
from django.db.models import Count, QuerySet

from console.lists import Cell, Filters, Table
from scheduling.models import User


def users() -> QuerySet[User]:
    return User.objects.select_related("identity").prefetch_related("groups")


def groups() -> QuerySet[Group]:
    return Group.objects.select_related("synced").annotate(member_count=Count("user"))


class UserTable(Table):
    name = Cell(
        "User",
        "<a href=\"{{ 'user'|path_to:record.pk }}\">{{ record.username }}</a>",
        sort="username",
        css="name",
    )
    full_name = Cell.text("Name", "record.get_full_name", css="short wide")
    email = Cell.text("E-mail", "record.email", css="short wide muted")
    groups = Cell.text("Groups", "record.groups.all|join:', '", css="long wide muted")
    standing = Cell("Standing", '{% include "access/standing.html" with person=record %}')


class UserFilters(Filters):
    searched = ("username", "first_name", "last_name", "email")

    group = django_filters.ModelChoiceFilter(
        "groups", label="Group", empty_label="Any group", queryset=Group.objects.order_by("name")
    )


class UserGroupTable(Table):
    name = Cell(
        "Group",
        "<a href=\"{{ 'user-group'|path_to:record.pk }}\">{{ record.name }}</a>",
        sort="name",
        css="name",
    )
    members = Cell("Members", "{{ record.member_count }}", sort="member_count", css="number")
    source = Cell("Kept by", '{{ record.synced|yesno:"A directory,Rota,Rota" }}', css="muted")


class UserGroupFilters(Filters):
    searched = ("name",)
