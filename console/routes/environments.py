from django.urls import path

from console.pages import deployments, environments

_IN = "projects/<int:project_id>/deployments/<int:environment_id>/"

urlpatterns = [
    path("environments/", environments.index, name="environments"),
    path("environments/new/", environments.edit, name="environment-new"),
    path("environments/<int:pk>/", environments.show, name="environment"),
    path("environments/<int:pk>/edit/", environments.edit, name="environment-edit"),
    path("environments/<int:pk>/delete/", environments.delete, name="environment-delete"),
    path("projects/<int:project_id>/deployments/", deployments.first, name="project-deployments"),
    path(_IN, deployments.show, name="deployments"),
    path(f"{_IN}promote/<int:source_id>/", deployments.promote, name="promote"),
    path(f"{_IN}releases/<int:number>/", deployments.go_back, name="roll-back"),
]
