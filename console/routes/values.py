from django.urls import path

from console.pages import values
from scheduling.models import ValueKind

urlpatterns = [
    path("projects/<int:project_id>/variables/", values.variables, name="project-variables"),
    path("projects/<int:project_id>/connections/", values.connections, name="project-connections"),
    *(
        path(f"projects/{kind}s/new/", values.new, {"kind": kind}, name=f"{kind}-new")
        for kind in ValueKind
    ),
    path("projects/values/<int:pk>/edit/", values.edit, name="value-edit"),
    path("projects/values/<int:pk>/delete/", values.delete, name="value-delete"),
    path("projects/values/<int:pk>/test/", values.test, name="connection-test"),
]
