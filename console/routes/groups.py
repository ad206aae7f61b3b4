from django.urls import path

from console.pages import groups

urlpatterns = [
    path("agent-groups/", groups.index, name="agent-groups"),
    path("agent-groups/new/", groups.edit, name="agent-group-new"),
    path("agent-groups/<int:pk>/", groups.show, name="agent-group"),
    path("agent-groups/<int:pk>/edit/", groups.edit, name="agent-group-edit"),
    path("agent-groups/<int:pk>/delete/", groups.delete, name="agent-group-delete"),
]
