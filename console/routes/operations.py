from django.urls import path

from console.pages import deletion, marks, operations, profiles, starting
from console.pages.toggles import toggle
from scheduling.models import Operation

_MARK = "operations/<int:pk>/marks/<int:environment_id>"
_PROFILE = "operations/<int:pk>/profile"

urlpatterns = [
    path("operations/", operations.index, name="operations"),
    path("operations/new/", operations.new, name="operation-new"),
    path("operations/<int:pk>/", operations.show, name="operation"),
    path("operations/<int:pk>/edit/", operations.edit, name="operation-edit"),
    path("operations/<int:pk>/copy/", operations.copy, name="operation-copy"),
    path("operations/<int:pk>/run/", starting.start, {"kind": Operation}, name="operation-run"),
    path("operations/<int:pk>/toggle/", toggle, {"kind": Operation}, name="operation-toggle"),
    path("operations/<int:pk>/delete/", deletion.operation, name="operation-delete"),
    path(f"{_MARK}/", marks.move, name="operation-mark"),
    path(f"{_MARK}/clear/", marks.clear, name="operation-mark-clear"),
    path(f"{_PROFILE}/", profiles.edit, name="operation-profile"),
    path(f"{_PROFILE}/new/", profiles.new, name="operation-profile-new"),
    path(f"{_PROFILE}/copy/", profiles.copy, name="operation-profile-copy"),
    path(f"{_PROFILE}/toggle/", profiles.toggle, name="operation-profile-toggle"),
    path(f"{_PROFILE}/delete/", profiles.delete, name="operation-profile-delete"),
]
