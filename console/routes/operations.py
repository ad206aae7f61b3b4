from django.urls import path

from console.pages import deletion, operations, runs
from console.pages.toggles import toggle
from scheduling.models import Operation

urlpatterns = [
    path("operations/", operations.index, name="operations"),
    path("operations/new/", operations.new, name="operation-new"),
    path("operations/<int:pk>/", operations.show, name="operation"),
    path("operations/<int:pk>/edit/", operations.edit, name="operation-edit"),
    path("operations/<int:pk>/copy/", operations.copy, name="operation-copy"),
    path("operations/<int:pk>/run/", runs.start, {"kind": Operation}, name="operation-run"),
    path("operations/<int:pk>/toggle/", toggle, {"kind": Operation}, name="operation-toggle"),
    path("operations/<int:pk>/delete/", deletion.operation, name="operation-delete"),
]
