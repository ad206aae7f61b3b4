from django.contrib.auth.models import Group
from django.db.models import Model
from django.urls import path

from console.pages import audit, members, people
from scheduling import models

# By the route of each one's own page: where its history is, and its model.
_AUDITED: dict[str, tuple[str, type[Model]]] = {
    "project": ("projects", models.Project),
    "operation": ("operations", models.Operation),
    "schedule": ("schedules", models.Schedule),
    "calendar": ("calendars", models.Calendar),
    "job": ("jobs", models.Job),
    "queue": ("queues", models.Queue),
    "environment": ("environments", models.Environment),
    "agent-group": ("agent-groups", models.AgentGroup),
    "user": ("people", models.User),
    "user-group": ("people/groups", Group),
}

urlpatterns = [
    path("people/", people.users, name="users"),
    path("people/new/", people.edit_user, name="user-new"),
    path("people/<int:pk>/", people.show_user, name="user"),
    path("people/<int:pk>/edit/", people.edit_user, name="user-edit"),
    path("people/<int:pk>/second-factor/remove/", people.remove_factor, name="user-factor-remove"),
    path("people/groups/", people.groups, name="user-groups"),
    path("people/groups/new/", people.edit_group, name="user-group-new"),
    path("people/groups/<int:pk>/", people.show_group, name="user-group"),
    path("people/groups/<int:pk>/edit/", people.edit_group, name="user-group-edit"),
    path("people/groups/<int:pk>/delete/", people.delete_group, name="user-group-delete"),
    path("projects/<int:project_id>/members/", members.index, name="project-members"),
    path("projects/<int:pk>/members/role/", members.set_role, name="project-role"),
    path("projects/<int:pk>/members/remove/", members.remove, name="project-member-remove"),
    path("projects/<int:pk>/trust/", members.trust, name="project-trust"),
    path("environments/<int:pk>/access/", members.restrict, name="environment-access"),
    path("audit/", audit.index, name="audit"),
    path("audit/<int:pk>/", audit.show, name="audit-entry"),
    *(
        path(f"{place}/<int:pk>/changes/", audit.of_thing, {"kind": kind}, name=f"{route}-changes")
        for route, (place, kind) in _AUDITED.items()
    ),
]
